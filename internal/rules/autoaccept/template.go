package autoaccept

import (
	"errors"
	"slices"
	"strings"

	"assent/internal/base/glob"
	"assent/internal/base/lists"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/contract"
	"assent/internal/model/record"
	"assent/internal/model/template"
)

// Authority returns what accepting a template reaches: its environments, and the areas of its obligations.
// One that comes from an argument is not known yet, and is asked of each clause that is made.
func Authority(t *template.Template) access.Authority {
	known := func(names []string) []string {
		return slices.DeleteFunc(validate.Set(names), func(name string) bool { return name == "" || strings.Contains(name, "{{") })
	}
	areas := lists.Map(t.Contract.Obligations, func(o contract.Obligation) string { return o.Area })
	return access.Authority{Environments: glob.Spelled(known(t.Contract.Environments)), Areas: access.DistinctAreas(known(areas))}
}

// Check requires an endorsement to hold the template of its digest, and rights that reach it.
func Check(e *record.Endorsement) error {
	t, err := template.Load(e.Document)
	switch {
	case err != nil:
		return err
	case t.Digest != e.Digest:
		return errors.New("the template that it holds has another digest")
	case e.Rights.Over(Authority(t), access.Requester) == nil:
		return errors.New("it is for " + contract.Entitled(Authority(t)) + ", which is not what it cites")
	}
	return nil
}

// remake binds the arguments into the template that was endorsed. A version's own account of where
// it came from proves nothing.
func remake(e *record.Endorsement, arguments map[string]string) (*template.Bound, error) {
	t, err := template.Load(e.Document)
	if err != nil {
		return nil, err
	}
	return t.Bind(arguments)
}
