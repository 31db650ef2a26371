package runs

import (
	"bytes"
	"encoding/json"
	"math/big"
	"strconv"
	"strings"

	"assent/internal/api"
	"assent/internal/base/digest"
	"assent/internal/base/document"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/action"
)

const (
	maxTarget     = 64 << 10
	maxParameters = 256 << 10
	maxCost       = 1e9
)

// actionOf checks what a request says is to be done, and makes its parameters canonical.
func actionOf(spec api.EffectSpec) (action.Action, error) {
	err := validate.First(validate.Line("operation", spec.Operation), validate.Text("target", spec.Target), validate.Optional("pre_state", spec.PreState, validate.Line))
	switch {
	case err != nil:
		return action.Action{}, err
	case len(spec.Target) > maxTarget:
		return action.Action{}, problem.Field("target", "this may be at most 64 KiB long")
	case len(spec.Parameters) > maxParameters:
		return action.Action{}, problem.Field("parameters", "these may take at most 256 KiB; send a digest of what is larger")
	}
	parameters, err := canonical(spec.Parameters)
	return action.Action{Operation: spec.Operation, Target: spec.Target, Parameters: parameters, PreState: spec.PreState}, err
}

// canonical refuses a number that canonical JSON would round, since two different requests could
// then share one approval.
func canonical(parameters json.RawMessage) (json.RawMessage, error) {
	if text := string(bytes.TrimSpace(parameters)); text == "" || text == "null" {
		return json.RawMessage("{}"), nil
	}
	out, err := digest.Canonical(parameters)
	if err != nil {
		return nil, problem.Field("parameters", "this must be JSON, with each key once")
	}
	decoder := document.NewJSONDecoder(parameters)
	for token, err := decoder.ReadToken(); err == nil; token, err = decoder.ReadToken() {
		if token.Kind() == '0' && !exact(json.Number(token.String())) {
			return nil, problem.Field("parameters", "the number %.40s has more digits than can be kept; send it as a string", token.String())
		}
	}
	return out, nil
}

func exact(number json.Number) bool {
	const longest = 400
	value, err := number.Float64()
	if err != nil || len(number) > longest {
		return false
	}
	if value == 0 { // its exponent may be too large to work with
		digits, _, _ := strings.Cut(strings.ToLower(number.String()), "e")
		return strings.Trim(digits, "-0.") == ""
	}
	written, ok := new(big.Rat).SetString(number.String())
	kept, _ := new(big.Rat).SetString(strconv.FormatFloat(value, 'g', -1, 64))
	return ok && written.Cmp(kept) == 0
}
