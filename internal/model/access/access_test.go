package access_test

import (
	"slices"
	"strings"
	"testing"

	"assent/internal/model/access"
)

const (
	self     = access.SelfReported
	separate = access.SeparateContext
	highest  = access.Deterministic
)

var list = strings.Fields

func TestGradesAreOrdered(t *testing.T) {
	t.Parallel()
	order := []access.Grade{self, separate, highest}
	for i, a := range order {
		for j, b := range order {
			if a.Meets(b) != (i >= j) || a.Higher(b) != order[max(i, j)] {
				t.Errorf("%s against %s", a, b)
			}
		}
		if a.Higher("") != a || access.Grade("").Higher(a) != a || access.Grade("").Meets(a) != (a == self) || a.Meets("") != (a == highest) {
			t.Errorf("%s against no grade", a)
		}
	}
}

func TestGradeFollowsTheGrant(t *testing.T) {
	t.Parallel()
	verifier := func(grade access.Grade, environments ...string) access.Right {
		return access.Right{Role: access.Verifier, Grade: grade, Environments: environments}
	}
	implementer := access.Right{Role: access.Implementer, Environments: list("web")}
	for _, row := range []struct {
		name             string
		kind             access.Kind
		rights           access.Rights
		evidence, attest access.Grade
	}{
		{"a verifier", access.Machine, access.Rights{verifier(highest, "api-*")}, highest, self},
		{"a verifier elsewhere", access.Machine, access.Rights{verifier(highest, "web")}, self, self},
		{"the best grant here", access.Person, access.Rights{verifier(separate), verifier(highest, "web"), verifier(self)}, separate, self},
		{"a grant without a grade", access.Person, access.Rights{verifier(separate), verifier("")}, separate, self},
		{"a machine that also implements", access.Machine, access.Rights{verifier(highest), implementer}, self, self},
		{"a person who also implements", access.Person, access.Rights{verifier(highest), implementer}, highest, self},
		{"a grade on another role", access.Person, access.Rights{{Role: access.Admin, Grade: highest}}, self, self},
		{"a reviewer", access.Person, access.Rights{{Role: access.Reviewer}}, self, separate},
		{"a requester", access.Person, access.Rights{{Role: access.Requester}}, self, separate},
		{"a reviewer elsewhere", access.Person, access.Rights{{Role: access.Reviewer, Environments: list("web")}}, self, self},
		{"a machine never attests", access.Machine, access.Rights{{Role: access.Reviewer}}, self, self},
	} {
		member := access.Member{Actor: access.Actor{Kind: row.kind}, Rights: row.rights}
		if evidence, attest := member.VerifierGrade("api-eu"), member.AttestationGrade("api-eu"); evidence != row.evidence || attest != row.attest {
			t.Errorf("%s: got %s and %s", row.name, evidence, attest)
		}
	}
}

func TestOnlyPeopleRequestReviewAndAdminister(t *testing.T) {
	t.Parallel()
	got := slices.DeleteFunc(access.Roles(), func(role access.Role) bool { return !role.NeedsPerson() })
	if !slices.Equal(got, []access.Role{"requester", "reviewer", "admin"}) {
		t.Errorf("got %v", got)
	}
}

func TestOver(t *testing.T) {
	t.Parallel()
	rights := access.Rights{
		{Grant: "a", Role: access.Requester, Environments: list("api-*"), Areas: list("privacy")},
		{Grant: "b", Role: access.Requester, Environments: list("api-eu web"), Areas: list("money")},
		{Grant: "c", Role: access.Admin, Areas: list("privacy money legal")},
	}
	for _, row := range []struct{ environments, areas, grants string }{
		{"api-us", "", "a"},
		{"api-eu-*", "privacy", "a"},
		{"api-* web", "", "a b"},
		{"api-eu", "privacy money", "a b"},
		{"api-eu", "Privacy MONEY", "a b"},
		{"api-*", "money", ""},
		{"api-eu web", "privacy", ""},
		{"api-eu", "legal", ""},
		{"a*", "", ""},
		{"", "", ""},
	} {
		got := rights.Over(access.Authority{Environments: list(row.environments), Areas: list(row.areas)}, access.Requester)
		if strings.Join(got, " ") != row.grants || (got == nil) != (row.grants == "") {
			t.Errorf("%+v: got %q", row, got)
		}
	}
}

func TestFoldEmail(t *testing.T) {
	t.Parallel()
	for email, want := range map[string]string{
		"Ada@Example.COM": "ada@example.com", "ÅSA@x": "åsa@x",
		"\u212aim@x": "\u212aim@x", "\u212bsa@x": "\u212bsa@x", "İda@x": "İda@x",
	} {
		if got := access.FoldEmail(" " + email + "\n"); got != want {
			t.Errorf("%+q: got %+q", email, got)
		}
	}
}

func TestMatches(t *testing.T) {
	t.Parallel()
	type claims = map[string]string
	for _, row := range []struct {
		issuer         string
		claims         claims
		verified, want bool
	}{
		{"idp", claims{"email": "ADA@example.com"}, true, true},
		{"idp", claims{"email": "ada@example.com"}, false, false},
		{"other", claims{"email": "ada@example.com"}, true, false},
		{"idp", claims{"sub": "s1", "groups": "qa", "org.team": "core"}, false, true},
		{"idp", claims{"sub": "S1"}, true, false},
		{"idp", claims{"sub": "s1", "groups": "ops"}, true, false},
		{"idp", claims{"groups": "*"}, true, false},
		{"idp", claims{"absent": ""}, true, false},
		{"idp", nil, true, false},
	} {
		ada := access.Identity{Issuer: "idp", Subject: "s1", Email: "Ada@example.com", EmailVerified: row.verified,
			Claims: map[string][]string{"email": {"ada@example.com"}, "groups": {"dev", "qa"}, "org.team": {"core"}}}
		if got := ada.Matches(row.issuer, row.claims); got != row.want {
			t.Errorf("%+v: got %v", row, got)
		}
	}
}
