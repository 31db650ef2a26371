// Package templates holds the operations on a project's templates, and on the instance's as it sees them.
package templates

import (
	"cmp"
	"context"
	"slices"

	"assent/internal/api"
	"assent/internal/model/template"
	"assent/internal/service"
	"assent/internal/service/admin"
	"assent/internal/service/contracts"
)

// Ops is the area's operations.
type Ops struct{ *service.Service }

// Templates lists every name, at its current version.
func (o Ops) Templates(ctx context.Context, caller service.Caller, in api.InProject) (api.List[api.TemplateSummary], error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.List[api.TemplateSummary], error) {
		registry, err := outline(ctx, tx)
		return api.Whole(service.Map(registry.Names(), func(name string) api.TemplateSummary {
			return summary(tx, registry[name], registry[name].Current())
		})), err
	})
}

// outline loads only the first and the newest of each name's versions in the project.
func outline(ctx context.Context, tx *service.Tx) (template.Registry, error) {
	published, err := tx.Q.ListNewestTemplates(ctx, tx.Key)
	if err != nil {
		return nil, err
	}
	switched, err := tx.Q.ListAvailabilities(ctx, tx.Key)
	if err != nil {
		return nil, err
	}
	return template.NewRegistry(published, switched)
}

// Template returns one version.
func (o Ops) Template(ctx context.Context, caller service.Caller, in api.ReadTemplate) (api.Template, error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.Template, error) {
		entry, err := tx.Template(ctx, in.ID)
		if err != nil {
			return api.Template{}, err
		}
		version, err := entry.Find("ref", in.Ref)
		if err != nil {
			return api.Template{}, err
		}
		out := view(tx, entry, version)
		acceptance, err := contracts.TemplateAcceptance(ctx, tx, entry, version)
		out.Acceptance = &acceptance
		return out, err
	})
}

// Versions lists the project's versions and then the instance's, newest first.
func (o Ops) Versions(ctx context.Context, caller service.Caller, in api.ByID) (api.List[api.TemplateVersion], error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.List[api.TemplateVersion], error) {
		entry, err := tx.Template(ctx, in.ID)
		if err != nil {
			return api.List[api.TemplateVersion]{}, err
		}
		versions := service.Map(entry.Versions(), func(v *template.Version) api.TemplateVersion { return versionView(entry, v) })
		slices.Reverse(versions)
		return api.Whole(versions), nil
	})
}

// Compare says what differs between two versions, of either layer.
func (o Ops) Compare(ctx context.Context, caller service.Caller, in api.CompareTemplate) (api.TemplateComparison, error) {
	return service.Read(ctx, o.Service, caller, in.Project, func(tx *service.Tx) (api.TemplateComparison, error) {
		entry, err := tx.Template(ctx, in.ID)
		if err != nil {
			return api.TemplateComparison{}, err
		}
		to, err := entry.Find("to", in.To)
		if err != nil {
			return api.TemplateComparison{}, err
		}
		all := entry.Versions()
		from, err := entry.Find("from", cmp.Or(in.From, all[max(slices.Index(all, to)-1, 0)].Ref()))
		if err != nil {
			return api.TemplateComparison{}, err
		}
		return api.TemplateComparison{
			From: versionView(entry, from), To: versionView(entry, to),
			Parts: template.Differences(from.Template, to.Template), Lines: admin.ChangedLines(from.YAML, to.YAML),
		}, nil
	})
}

func versionView(entry *template.Entry, v *template.Version) api.TemplateVersion {
	shown := api.TemplateVersion{Ref: v.Ref(), Layer: v.Layer, Version: v.Number, Digest: v.Digest, Current: v == entry.Current()}
	if v.Record != nil {
		shown.Published = service.Note(v.Record, v.Record.Comment)
		if copied := v.Record.Restores; copied != nil {
			shown.Restores = template.Ref(template.Layer(copied.Layer), copied.Number)
		}
	}
	return shown
}

func summary(tx *service.Tx, entry *template.Entry, v *template.Version) api.TemplateSummary {
	shown := api.TemplateSummary{
		TemplateVersion: versionView(entry, v), Name: v.Name, Title: v.Title, Description: v.Description, URL: tx.URL("templates", v.Name),
	}
	if v.Layer == template.Project {
		shown.Owner = new(service.Who(entry.Project[0].Record.By))
		if len(entry.Instance) > 0 {
			shown.Shadows = entry.Instance[len(entry.Instance)-1].Ref()
		}
	}
	if entry.Disabled() {
		shown.Disabled = service.Note(entry.Switched, entry.Switched.Comment)
	}
	return shown
}

func view(tx *service.Tx, entry *template.Entry, v *template.Version) api.Template {
	return api.Template{
		TemplateSummary: summary(tx, entry, v), Base: len(entry.Project),
		Parameters: append([]template.Parameter{}, v.Parameters...), Contract: v.Contract, YAML: v.YAML,
		CanUse: service.Permit(mayUse(tx, entry, v)), CanChange: service.Permit(mayChange(tx, entry)),
	}
}
