package template

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"assent/internal/base/digest"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/contract"
)

// Ref spells a version of a template as one word, such as project-2.
func Ref(layer Layer, number int) string { return fmt.Sprintf("%s-%d", layer, number) }

// Ref spells the version as one word.
func (v *Version) Ref() string { return Ref(v.Layer, v.Number) }

// Find returns the version that a Ref names, or the current one for none.
func (e *Entry) Find(field, ref string) (*Version, error) {
	if ref == "" {
		return e.Current(), nil
	}
	layer, digits, _ := strings.Cut(ref, "-")
	number, err := strconv.Atoi(digits)
	if err != nil || number < 1 || Layer(layer) != Instance && Layer(layer) != Project {
		return nil, problem.Field(field, "%.120q must name a version, such as project-2 or instance-1", ref)
	}
	return e.Version(Layer(layer), number)
}

// Versions lists the instance's versions, and then the project's.
func (e *Entry) Versions() []*Version { return slices.Concat(e.Instance, e.Project) }

// Differences names the parts in which two templates differ, those that give authority first.
func Differences(from, to *Template) []string {
	parts := []string{}
	differs := func(name, was, is string) {
		if was != is {
			parts = append(parts, name)
		}
	}
	was, is := from.Contract.Terms, to.Contract.Terms
	differs("which files may change", digestOf(was.Scope), digestOf(is.Scope))
	differs("what a run may do", digestOf(was.Effects), digestOf(is.Effects))
	differs("the risk", string(was.Risk), string(is.Risk))
	was.Scope, was.Effects, was.Risk = is.Scope, is.Effects, is.Risk
	differs("the general terms", digestOf(was), digestOf(is))
	obligations := [2]map[string]contract.Obligation{{}, {}}
	var ids []string
	for i, t := range []*Template{from, to} {
		for _, o := range t.Contract.Obligations {
			obligations[i][o.ID], ids = o, append(ids, o.ID)
		}
	}
	for _, id := range validate.Set(ids) {
		differs("the commitment "+id, digestOf(obligations[0][id]), digestOf(obligations[1][id]))
	}
	differs("the parameters", digestOf(from.Parameters), digestOf(to.Parameters))
	differs("the titles or the description", digestOf([]string{from.Title, from.Description, from.Contract.Title}), digestOf([]string{to.Title, to.Description, to.Contract.Title}))
	return parts
}

// digestOf also takes nil, which is no JSON document by itself.
func digestOf[T any](value T) string { return digest.Of([]T{value}) }
