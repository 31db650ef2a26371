package contract_test

import (
	"fmt"
	"testing"

	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/contract"
)

func TestAuthority(t *testing.T) {
	t.Parallel()
	agreed := func() *story { return begin(t).version("api-*", private, b).accept(1) }
	latest := func(s *story, id string) access.Authority {
		return s.history().Authority(len(s.definitions), s.clause(len(s.definitions), id))
	}
	question := func(s *story) access.Authority { return s.history().QuestionAuthority(s.records.Questions[0]) }
	for _, row := range []struct {
		name string
		got  access.Authority
		want string
	}{
		{"no area", latest(begin(t).version("", a), "a"), "{[*] []}"},
		{"its own area", latest(begin(t).version("web", private), "a"), "{[web] [privacy]}"},
		{"a changed area takes both", latest(agreed().version("api-*", costly, b), "a"), "{[api-*] [money privacy]}"},
		{"an area is not shed in steps", latest(agreed().version("api-*", a, b).version("api-*", aReworded, b), "a"), "{[api-*] [privacy]}"},
		{"but once that is accepted", latest(agreed().version("api-*", a, b).accept(2).version("api-*", aReworded, b), "a"), "{[api-*] []}"},
		{"a removal", latest(agreed().version("api-*", b), "removed:a"), "{[api-*] [privacy]}"},
		{"wider terms", latest(agreed().version("api-*, web", private, b), "terms"), "{[api-* web] []}"},
		{"narrower terms", latest(agreed().version("api-eu", a, b), "terms"), "{[api-* api-eu] [privacy]}"},
		{"moving away keeps the old reach", latest(agreed().version("web", private), "removed:b"), "{[api-* web] []}"},
		{"retiring", agreed().version("api-*", costly).history().WholeAuthority(), "{[api-*] [privacy]}"},
		{"a question on one", question(agreed().ask("q", "b")), "{[api-*] []}"},
		{"a question on all", question(agreed().ask("q")), "{[api-*] [privacy]}"},
		{"a question on the dropped", question(agreed().ask("q", "a").version("api-*", b)), "{[api-*] [privacy]}"},
	} {
		if got := fmt.Sprintf("{%v %v}", row.got.Environments, row.got.Areas); got != row.want {
			t.Errorf("%s: got %s, want %s", row.name, got, row.want)
		}
	}
}

func TestSign(t *testing.T) {
	t.Parallel()
	ada := access.Actor{ID: "ada", Kind: access.Person, Email: "ada@example.com"}
	as := func(role access.Role, areas ...string) contract.Signer {
		return contract.Signer{Member: access.Member{Actor: ada, Rights: access.Rights{{Grant: "g", Role: role, Areas: areas}}}}
	}
	reviewer, local := as(access.Reviewer, "privacy"), as(access.Requester, "privacy")
	local.Rights[0].Environments = []string{"staging"}
	changed := func(to string) *story { return begin(t).version("", private).accept(1).version("", to) }
	for _, row := range []struct {
		name   string
		story  *story
		signer contract.Signer
		want   access.Role
	}{
		{"a requester with the area", changed(a).by(ada), as(access.Requester, "privacy"), access.Requester},
		{"a requester without it", changed(a), as(access.Requester), ""},
		{"a requester of one environment", changed(a), local, ""},
		{"an admin", changed(rechecked), as(access.Admin, "privacy"), ""},
		{"a reviewer, for checks", changed(rechecked), reviewer, access.Reviewer},
		{"without the area", changed(rechecked), as(access.Reviewer), ""},
		{"for wording", changed("{id: a, statement: B, area: privacy}"), reviewer, ""},
		{"for strength", changed("{id: a, statement: A, area: privacy, strength: should}"), reviewer, ""},
		{"for an answer too", changed(rechecked).ask("q").answer("q", "yes"), reviewer, ""},
		{"for a first acceptance", begin(t).version("", private).version("", rechecked), reviewer, ""},
		{"who proposed it", changed(rechecked).by(ada), reviewer, ""},
		{"whose machine proposed it", changed(rechecked).by(access.Actor{ID: "token", Owner: ada.Email}), reviewer, ""},
		{"who proposed it a version ago", changed(rechecked).by(ada).version("", rechecked, b), reviewer, ""},
		{"who proposed only the accepted", begin(t).version("", private).by(ada).accept(1).version("", rechecked), reviewer, access.Reviewer},
		{"who wrote code for it", changed(rechecked), contract.Signer{Member: reviewer.Member, Wrote: true}, ""},
	} {
		history := row.story.history()
		got, err := history.Sign(history.Latest(), row.story.clause(history.Latest(), "a"), row.signer)
		if row.want == "" && !problem.Is(err, problem.Forbidden) || row.want != "" && (err != nil || got.Role != row.want || fmt.Sprint(got.Grants) != "[g]") {
			t.Errorf("%s: got %+v, %v", row.name, got, err)
		}
	}
}

func TestSignableUntilALaterVersionIsAccepted(t *testing.T) {
	t.Parallel()
	s := begin(t).version("", a).version("", b).accept(2, "b")
	if err := s.history().Signable(1); err != nil {
		t.Error(err)
	}
	if err := s.accept(2).history().Signable(1); !problem.Is(err, problem.Stale) {
		t.Errorf("got %v", err)
	}
	if err := s.retire().history().Signable(2); !problem.Is(err, problem.Conflict) {
		t.Errorf("got %v", err)
	}
}
