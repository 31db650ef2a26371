package handlers

import (
	"encoding/json"

	"assent/internal/base/digest"
	"assent/internal/base/document"
	"assent/internal/base/problem"
)

// sentParameters returns a checked body's parameters as they were sent. Decoding turns a long number
// into text, and an approval of the one must not serve for the other.
func sentParameters(body []byte) (json.RawMessage, error) {
	text, err := document.Text(body)
	if err != nil {
		return nil, err
	}
	var fields map[string]json.RawMessage
	if err = json.Unmarshal([]byte(text), &fields); err == nil && fields["parameters"] == nil {
		return nil, nil
	}
	parameters, err := parseJSON(fields["parameters"])
	if err != nil {
		return nil, problem.Field("parameters", "these must be JSON whose numbers fit a 64-bit float")
	}
	return parameters, nil
}

// parseJSON refuses what could not be given a digest, or is not within the limits of any document.
func parseJSON(data []byte) (json.RawMessage, error) {
	if err := document.DecodeJSON(data, new(json.RawMessage)); err != nil {
		return nil, err
	}
	_, err := digest.Canonical(json.RawMessage(data))
	return data, err
}
