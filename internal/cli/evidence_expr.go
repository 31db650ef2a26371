package cli

import (
	"io"

	"assent/internal/base/problem"
	"assent/internal/evidence"
	"assent/internal/evidence/jsonexpr"
)

// tryExpr evaluates a data check's expression on a file, as the server would get it.
func (c *inspectCommand) tryExpr(console *Console) error {
	if err := jsonexpr.Validate(c.Expr); err != nil {
		return problem.Field("--expr", "this is not a usable CEL condition: %v", err)
	}
	file, err := reading(console, c.File, func(r io.Reader) (*evidence.File, error) {
		file, _, err := evidence.ReadData(r, evidence.MaxBytes)
		return file, err
	})
	if err != nil {
		return inFile(c.File, err)
	}
	outcome := jsonexpr.Evaluate(c.Expr, console.secrets.JSON(file.Data))
	if c.JSON {
		return Reply(console, outcome)
	}
	for _, line := range outcome.Lines() {
		console.say("%s", line)
	}
	switch {
	case outcome.Error != "":
		console.say("Verdict: %s (%s)", evidence.Unresolved, outcome.Error)
	case outcome.Holds:
		console.say("Verdict: %s", evidence.Satisfies)
	default:
		console.say("Verdict: %s", evidence.Violates)
	}
	return nil
}
