package cli

type lintCommand struct {
	File string `arg:"" help:"A contract in YAML or JSON, or - for standard input."`
	JSON bool   `help:"Print the result as JSON."`
}

func (lintCommand) Help() string {
	return `Reads the file as the server would, and lists its obligations. An error names its line. Warnings do not change the exit code.

Example:

	assent contract lint .assent/contracts/reports.yaml`
}

// linted is what a contract's file was found to hold.
type linted struct {
	Format      string             `json:"format"`
	Obligations []lintedObligation `json:"obligations"`
	// Questions stays empty: in Assent's own format they are asked on the server.
	Questions []struct{} `json:"questions"`
	Warnings  []string   `json:"warnings"`
}

type lintedObligation struct {
	ID        string `json:"id"`
	Statement string `json:"statement"`
}

func (c *lintCommand) Run(console *Console) error {
	file, err := readDraft(console, c.File)
	if err != nil {
		return err
	}
	result := linted{Format: "assent", Obligations: []lintedObligation{}, Questions: []struct{}{}, Warnings: file.Warnings()}
	for _, obligation := range file.Obligations {
		result.Obligations = append(result.Obligations, lintedObligation{obligation.ID, obligation.Statement})
	}
	if c.JSON {
		return replyWith(console, result)
	}
	console.say("%q is well formed, with %s.", file.Title, count(len(result.Obligations), "obligation"))
	for _, obligation := range result.Obligations {
		console.say("  %s: %s", obligation.ID, obligation.Statement)
	}
	for _, warning := range result.Warnings {
		console.warn("%s", warning)
	}
	return nil
}
