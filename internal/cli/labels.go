package cli

import (
	"cmp"
	"slices"

	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/evidence"
)

// Labels holds the flags that say what some evidence is about.
type Labels struct {
	Check       string   `type:"once" placeholder:"CONTRACT/CHECK" help:"The one check that the reports speak to. A data check takes any JSON."`
	Environment string   `type:"once" placeholder:"NAME" help:"The environment that was examined. The evidence then applies only there."`
	Variant     string   `type:"once" placeholder:"NAME" help:"Which of a check's variants ran, such as pg17."`
	Shard       string   `type:"once" placeholder:"I/N" help:"Which part of a split run this is, such as 2/4."`
	Root        []string `sep:"none" placeholder:"PATH" help:"What the reports call the top of the repository, besides the checkout's folder and its Go module. May be repeated."`
	Control     bool     `help:"The tests ran against a build that was broken on purpose, to show that they can fail."`
}

// label gives a run the flags' values. Where it has its own, as one from a zip may, the two must agree.
func (l Labels) label(run *evidence.Run) error {
	for _, field := range []struct {
		flag, given string
		own         *string
	}{
		{"--check", l.Check, &run.Check}, {"--environment", l.Environment, &run.Environment},
		{"--variant", l.Variant, &run.Variant}, {"--shard", l.Shard, &run.Shard},
	} {
		if field.given != "" && *field.own != "" && field.given != *field.own {
			return problem.Field(field.flag, "a zip's run was made with %q. Leave the flag out, or post that zip apart", *field.own)
		}
		*field.own = cmp.Or(*field.own, field.given)
	}
	run.Control = run.Control || l.Control
	run.Roots = validate.Set(slices.Concat(run.Roots, l.Root))
	return nil
}
