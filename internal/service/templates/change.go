package templates

import (
	"context"
	"strings"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/model/access"
	"assent/internal/model/record"
	"assent/internal/model/template"
	"assent/internal/service"
)

// The limits on a project's own templates, and on the versions of each.
const (
	maxTemplates = 100
	maxVersions  = 500
)

// mayChange lets a requester change the templates that they own, and an admin any.
func mayChange(tx *service.Tx, entry *template.Entry) error {
	switch err := tx.Require("publish or change a template", access.Requester, access.Admin); {
	case err != nil || tx.Member.Rights.Has(access.Admin):
		return err
	case len(entry.Instance) > 0:
		return tx.Require("change a template that comes with Assent", access.Admin)
	case len(entry.Project) > 0 && entry.Project[0].Record.By.ID != tx.Member.ID:
		return problem.New(problem.Forbidden, "The template %s belongs to %s. Only they or an admin may change it.", entry.Name, entry.Project[0].Record.By.Name)
	}
	return nil
}

// Publish stores the project's next version of a template, unless the document equals the current one.
func (o Ops) Publish(ctx context.Context, caller service.Caller, in api.NewTemplate) (api.Template, error) {
	parsed, invalid := service.ParseDocument(in.Document, template.Parse)
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Template, error) {
		entry, err := tx.Template(ctx, in.Name)
		if problem.Is(err, problem.NotFound) {
			entry, err = &template.Entry{Name: in.Name}, nil
		}
		if err != nil {
			return api.Template{}, err
		}
		if err := validate.First(mayChange(tx, entry), validate.Name("name", in.Name), invalid); err != nil {
			return api.Template{}, err
		}
		return publish(ctx, tx, entry, parsed, in.Base, &record.Template{Comment: in.Comment})
	})
}

// RollBack publishes a copy of an earlier version, so that the history stays whole.
func (o Ops) RollBack(ctx context.Context, caller service.Caller, in api.Rollback) (api.Template, error) {
	return o.change(ctx, caller, in.ByID, func(tx *service.Tx, entry *template.Entry) (api.Template, error) {
		earlier, err := entry.Find("ref", in.Ref)
		if err := validate.First(validate.Text("ref", in.Ref), err); err != nil {
			return api.Template{}, err
		}
		restores := &record.TemplateVersion{Layer: string(earlier.Layer), Number: earlier.Number}
		return publish(ctx, tx, entry, earlier.Template, in.Base, &record.Template{Restores: restores, Comment: in.Comment})
	})
}

func publish(ctx context.Context, tx *service.Tx, entry *template.Entry, t *template.Template, base int, rec *record.Template) (api.Template, error) {
	switch latest := len(entry.Project); {
	case len(entry.Versions()) > 0 && entry.Current().Digest == t.Digest:
		return view(tx, entry, entry.Current()), nil
	case base != latest && latest == 0:
		return api.Template{}, problem.New(problem.Stale, "This project has no version of its own of %s yet. Give 0 as the base.", entry.Name)
	case base != latest:
		return api.Template{}, problem.New(problem.Stale, "The template %s is now at version %d, by %s, and what you sent is based on version %d. Read the latest, and then try again.",
			entry.Name, latest, entry.Current().Record.By.Name, base)
	case latest >= maxVersions:
		return api.Template{}, problem.New(problem.Conflict, "A template may have at most %d versions. Publish this under another name.", maxVersions)
	case len(entry.Versions()) == 0:
		if err := hasRoom(ctx, tx); err != nil {
			return api.Template{}, err
		}
	}
	rec.Name, rec.Number, rec.Digest, rec.Document, rec.Source = entry.Name, base+1, t.Digest, t.JSON, t.YAML
	rec.Comment = strings.TrimSpace(rec.Comment)
	if err := tx.Make(ctx, rec); err != nil {
		return api.Template{}, err
	}
	entry.Project = append(entry.Project, &template.Version{Template: t, Name: rec.Name, Layer: template.Project, Number: rec.Number, Record: rec})
	return view(tx, entry, entry.Current()), nil
}

func hasRoom(ctx context.Context, tx *service.Tx) error {
	registry, err := outline(ctx, tx)
	own := 0
	for _, entry := range registry {
		if len(entry.Instance) == 0 {
			own++
		}
	}
	if own >= maxTemplates {
		return problem.New(problem.Conflict, "A project may have at most %d templates of its own. Publish this as a version of one that is no longer used.", maxTemplates)
	}
	return err
}

// Disable takes a name out of use. Requests that were made from it stay as they are.
func (o Ops) Disable(ctx context.Context, caller service.Caller, in api.Comment) (api.Template, error) {
	return o.setDisabled(ctx, caller, in, true)
}

// Enable puts a name back in use.
func (o Ops) Enable(ctx context.Context, caller service.Caller, in api.Comment) (api.Template, error) {
	return o.setDisabled(ctx, caller, in, false)
}

func (o Ops) setDisabled(ctx context.Context, caller service.Caller, in api.Comment, disabled bool) (api.Template, error) {
	return o.change(ctx, caller, in.ByID, func(tx *service.Tx, entry *template.Entry) (_ api.Template, err error) {
		if disabled {
			err = validate.Text("comment", in.Comment)
		}
		if err == nil && entry.Disabled() != disabled {
			entry.Switched = &record.Availability{Template: entry.Name, Disabled: disabled, Comment: strings.TrimSpace(in.Comment)}
			err = tx.Make(ctx, entry.Switched)
		}
		return view(tx, entry, entry.Current()), err
	})
}

func (o Ops) change(ctx context.Context, caller service.Caller, in api.ByID, op func(*service.Tx, *template.Entry) (api.Template, error)) (api.Template, error) {
	return service.Write(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Template, error) {
		entry, err := tx.Template(ctx, in.ID)
		if err == nil {
			err = mayChange(tx, entry)
		}
		if err != nil {
			return api.Template{}, err
		}
		return op(tx, entry)
	})
}
