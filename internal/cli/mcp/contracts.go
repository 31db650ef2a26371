package mcp

import (
	"context"

	"assent/internal/api"
	"assent/internal/base/lists"
	"assent/internal/cli/client"
	"assent/internal/cli/work"
)

func (s *server) addContractTools() {
	addTool(s, "list_contracts", reads, "List the project's contracts, and what each waits for.", s.listContracts)
	addTool(s, "read_contract", reads, "Read a version of a contract: its text, what is accepted, and its questions with their answers. A long one comes in pages: read them all before you propose.", s.readContract)
	addTool(s, "propose", writes, "Propose a contract's next version, whole, and write its file into the checkout. What it changes binds nobody until a person accepts it.\n\n"+work.DocumentGuide, s.propose)
	addTool(s, "wait_for_acceptance", reads, "Wait until a requester accepts or declines a contract, or needs a reply from you. If it comes back waiting, call again.", s.waitForAcceptance)
	addTool(s, "pull_contract", writes, "Write a contract's latest version into the checkout. Commit the file with your code, so that the code claims it.", s.pullContract)
}

// listed is a version in brief, with its address as a resource.
type listed struct {
	api.ContractSummary
	URI string `json:"uri"`
}

// version is a contract without the parts that only its page needs, which would crowd an agent's context.
type version struct {
	NextStep string `json:"next_step"`
	listed
	YAML      string       `json:"yaml"`
	Clauses   []clause     `json:"clauses"`
	Questions []question   `json:"questions"`
	Original  *api.Written `json:"original,omitempty"`
	LeftOut   *api.LeftOut `json:"left_out,omitempty"`
	// Next is set if there is a further page.
	Next string `json:"next,omitempty"`
}

type clause struct {
	ID       string    `json:"id"`
	Accepted bool      `json:"accepted"`
	Declined *api.Note `json:"declined,omitempty"`
}

func (s *server) listedOf(c api.ContractSummary) listed {
	return listed{ContractSummary: c, URI: s.contractURI(c.Key, c.Version)}
}

func (s *server) versionOf(c api.Contract, err error) (version, error) {
	v := version{listed: s.listedOf(c.ContractSummary), YAML: c.YAML, Questions: []question{}, Original: c.Original, LeftOut: c.LeftOut}
	v.NextStep = afterReading(c.ContractSummary)
	v.Clauses = lists.Map(c.Clauses, func(part api.Clause) clause { return clause{part.ID, part.Accepted, part.Declined} })
	v.Questions = append(v.Questions, lists.Map(c.Questions, questionOf)...)
	return v, err
}

func afterReading(c api.ContractSummary) string {
	switch {
	case c.Retired != nil:
		return "This contract is retired. Build nothing for it."
	case c.Version < c.Latest:
		return "There is a later version. Call read_contract without a version before you build or propose."
	case c.Draft:
		return "This has no obligations yet. Call ask where it is unclear, and then propose."
	case !c.Accepted:
		return "This is not accepted yet. Call propose to change it, or wait_for_acceptance."
	default:
		return "To build it, call pull_contract, and commit the file with your code. To change it, call propose."
	}
}

type paging struct {
	Cursor string `json:"cursor,omitempty" jsonschema:"The next of the part before."`
}

type contractList struct {
	NextStep string `json:"next_step"`
	api.List[listed]
}

func (s *server) listContracts(ctx context.Context, in paging) (contractList, error) {
	const perPage = 8
	list, err := valueOf(s.API.Contracts(ctx, api.Paging{Cursor: in.Cursor, Limit: perPage}))
	out := contractList{"Call read_contract for one that your work bears on, or inbox for what waits for you.", api.Whole(lists.Map(list.Items, s.listedOf))}
	if list.Next != nil {
		out.Next, out.NextStep = list.Next, out.NextStep+" For more contracts, pass next as cursor."
	}
	return out, err
}

type inContract struct {
	Contract string `json:"contract" jsonschema:"The contract's key."`
	Version  int    `json:"version,omitempty" jsonschema:"The latest unless given."`
}

func (s *server) wholeContract(ctx context.Context, in inContract) (version, error) {
	return s.versionOf(valueOf(work.Read(ctx, s.API, in.Contract, in.Version)))
}

type proposal struct {
	Contract string `json:"contract" jsonschema:"The contract's key."`
	Base     int    `json:"base" jsonschema:"The version that you read and changed, which must still be the latest. 0 makes a new contract."`
	Document string `json:"document" jsonschema:"The whole contract, in YAML or JSON."`
}

type proposed struct {
	work.Proposed
	URI string `json:"uri"`
}

func (s *server) propose(ctx context.Context, in proposal) (proposed, error) {
	made, err := valueOf(s.API.Propose(ctx, in.Contract, in.Base, in.Document))
	if err != nil {
		return proposed{}, err
	}
	file, unwritten := work.Keep(ctx, s.API, made)
	return proposed{Proposed: toolNames().Proposed(made, file, unwritten), URI: s.contractURI(made.Key, made.Version)}, nil
}

type awaitedVersion struct {
	inContract
	Seconds *int `json:"seconds,omitempty" jsonschema:"The longest to wait: 50 unless you give less. With 0 it looks once."`
}

func (s *server) waitForAcceptance(ctx context.Context, in awaitedVersion) (work.Acceptance, error) {
	look := func(ctx context.Context, key string) (*client.Reply[api.Contract], error) {
		return work.Read(ctx, s.API, key, in.Version)
	}
	found, err := await(ctx, waiting{ID: in.Contract, Seconds: in.Seconds}, look, toolNames().Decided)
	return toolNames().Acceptance(found), err
}

type byKey struct {
	Contract string `json:"contract" jsonschema:"The contract's key."`
}

type pulled struct {
	Next     string `json:"next_step"`
	File     string `json:"file"`
	Version  int    `json:"version"`
	Accepted bool   `json:"accepted"`
}

func (s *server) pullContract(ctx context.Context, in byKey) (pulled, error) {
	latest, err := valueOf(s.API.Contract(ctx, in.Contract))
	if err != nil {
		return pulled{}, err
	}
	file, err := work.Keep(ctx, s.API, latest)
	return pulled{Next: work.AfterPull(file), File: file, Version: latest.Version, Accepted: latest.Accepted}, err
}
