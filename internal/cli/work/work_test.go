package work

import (
	"reflect"
	"testing"

	"assent/internal/api"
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
		"not sure":             {func(c *api.Contract) { c.Questions = []api.Question{{Status: contract.Open, Unsure: &api.Note{}}} }, ReplyFirst},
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

func TestAReasonForADeclineIsGivenOnce(t *testing.T) {
	t.Parallel()
	slow, dear := &api.Note{Comment: "Too slow."}, &api.Note{Comment: "Too dear."}
	got := declines(api.Contract{Clauses: []api.Clause{{ID: "a", Declined: slow}, {ID: "b", Declined: dear}, {ID: "c"}, {ID: "d", Declined: slow}}})
	want := []Said{{Text: "Too slow.", Clauses: []string{"a", "d"}}, {Text: "Too dear.", Clauses: []string{"b"}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
