package work

import (
	"reflect"
	"strings"
	"testing"

	"assent/internal/api"
	"assent/internal/model/action"
	"assent/internal/model/contract"
)

func TestTheGuidesExampleIsAContract(t *testing.T) {
	t.Parallel()
	if _, err := contract.Parse([]byte(DocumentExample)); err != nil {
		t.Fatal(err)
	}
}

func TestAWaitEndsOnceItIsNotTheRequestersTurn(t *testing.T) {
	t.Parallel()
	comments := func(all ...api.PostedComment) func(*api.Contract) {
		return func(c *api.Contract) { c.Comments = all }
	}
	unsure := func(asked bool) func(*api.Contract) {
		return func(c *api.Contract) {
			c.Questions = []api.Question{{Status: contract.Open, Unsure: &api.Note{}, CanWithdraw: api.Permit{Allowed: asked}}}
		}
	}
	for name, c := range map[string]struct {
		change func(*api.Contract)
		want   Status
	}{
		"proposed":             {func(*api.Contract) {}, Waiting},
		"accepted":             {func(c *api.Contract) { c.Accepted = true }, Accepted},
		"accepted and retired": {func(c *api.Contract) { c.Accepted, c.Retired = true, &api.Note{} }, Retired},
		"declined":             {func(c *api.Contract) { c.Clauses = []api.Clause{{Declined: &api.Note{}}} }, Declined},
		"a draft":              {func(c *api.Contract) { c.Draft = true }, Draft},
		"an earlier version":   {func(c *api.Contract) { c.Latest = 2 }, Superseded},
		"a branch's own":       {func(c *api.Contract) { c.Latest, c.Branches = 2, []api.ContractSummary{{}} }, Waiting},
		"an open question":     {func(c *api.Contract) { c.Questions = []api.Question{{Status: contract.Open}} }, Waiting},
		"not sure":             {unsure(true), ReplyFirst},
		"unsure of another's":  {unsure(false), Waiting},
		"a comment":            {comments(api.PostedComment{ToBuilders: true}), ReplyFirst},
		"a comment, replied":   {comments(api.PostedComment{ToBuilders: true}, api.PostedComment{}), Waiting},
		"a comment, erased":    {comments(api.PostedComment{ToBuilders: true, Erased: &api.Note{}}), Waiting},
	} {
		version := api.Contract{ContractSummary: api.ContractSummary{Version: 1, Latest: 1}}
		c.change(&version)
		if got := (Names{}).Acceptance(version).Status; got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestABranchIsNotToldToTakeAnotherBranchsVersion(t *testing.T) {
	t.Parallel()
	names := Names{Pull: "pull", Propose: "propose", Submit: "submit"}
	for _, accepted := range []bool{true, false} {
		next := names.Acceptance(api.Contract{
			ContractSummary: api.ContractSummary{Version: 2, Latest: 3, Accepted: accepted},
			Branches:        []api.ContractSummary{{Version: 3}}, Clauses: []api.Clause{{Accepted: accepted, Declined: &api.Note{}}},
		}).Next
		if strings.Contains(next, names.Pull) || strings.Contains(next, names.Propose) || !strings.Contains(next, names.Submit) {
			t.Errorf("accepted %t: got %q, want only submit", accepted, next)
		}
	}
}

func TestAnAgentIsToldThatItsOwnTermsAreNothingToBuild(t *testing.T) {
	t.Parallel()
	for _, allow := range [][]action.Permit{nil, {{Operation: action.Shell, Target: "*"}}} {
		version := api.Contract{ContractSummary: api.ContractSummary{Version: 1, Latest: 1, Accepted: true}}
		version.Terms.Effects.Allow = allow
		next := Names{}.Acceptance(version).Next
		if strings.Contains(next, "nothing to build") != (allow != nil) {
			t.Errorf("with the permits %v: got %q", allow, next)
		}
	}
}

func TestAReasonForADeclineIsGivenOnce(t *testing.T) {
	t.Parallel()
	slow, dear := &api.Note{Comment: "Too slow."}, &api.Note{Comment: "Too dear."}
	got := declines(api.Contract{Clauses: []api.Clause{{ID: "a", Declined: slow}, {ID: "b", Declined: dear}, {ID: "c"}, {ID: "d", Declined: slow}}})
	want := []Said{{Text: "Too slow.", Clauses: []string{"a", "d"}}, {Text: "Too dear.", Clauses: []string{"b"}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
