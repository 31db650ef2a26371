package access

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
)

// pinningClaims say whose job it is. Any other, such as a branch or a workflow that others can call,
// is open to everyone with an account at the forge.
var pinningClaims = []string{
	"sub",
	"repository_id", "repository", "repository_owner_id", "repository_owner", "workflow_ref", // GitHub
	"project_id", "project_path", "namespace_id", "namespace_path", // GitLab
}

// Pins reports whether a grant's claims keep out the jobs of strangers.
func Pins(claims map[string]string) bool {
	return slices.ContainsFunc(pinningClaims, func(name string) bool { return claims[name] != "" })
}

// Job returns the CI job that a workload issuer vouches for. It has no email, whoever started it.
func Job(issuer, subject string, claims map[string][]string) Identity {
	job := Identity{Issuer: issuer, Subject: subject, Name: subject, Claims: claims, Workload: true}
	if repository := cmp.Or(job.claim("repository"), job.claim("project_path")); repository != "" {
		job.Name = strings.TrimSuffix("CI of "+repository+" on "+strings.TrimPrefix(job.claim("ref"), "refs/heads/"), " on ")
	}
	return job
}

func (id Identity) claim(name string) string { return strings.Join(id.Claims[name], ", ") }

// machine tells a repository's workflows apart, which share a subject, so that one which writes a
// change does not make an author of one which tests it.
func (id Identity) machine() Actor {
	return Actor{ID: "job:" + id.Issuer + "#" + url.PathEscape(id.Subject) + "#" + url.PathEscape(id.claim("job_workflow_ref")), Kind: Machine, Name: id.Name}
}

// Commit returns the commit that a job's token says it runs for, or nothing.
func (id Identity) Commit() string { return strings.ToLower(id.claim("sha")) }

// Strongest returns the rights that a member acted under. The main branch's job also matches the grant for
// every branch's, at the lowest grade, and that one is left out: it is no branch's job.
func (rs Rights) Strongest() Rights {
	weak := func(r Right) bool { return r.Role == Verifier && r.Grade == SelfReported }
	if !slices.ContainsFunc(rs, func(r Right) bool { return r.Role == Verifier && !weak(r) }) {
		return rs
	}
	return slices.DeleteFunc(slices.Clone(rs), weak)
}

// RanElsewhere reports whether the member is a job of which no grant vouches for the revision at hand.
func (m Member) RanElsewhere() bool {
	vouches := func(r Right) bool { return r.Posts() && !r.OtherRevision }
	return slices.ContainsFunc(m.Rights, func(r Right) bool { return r.OtherRevision }) && !slices.ContainsFunc(m.Rights, vouches)
}

// Posts reports whether a machine may post evidence under the right.
func (r Right) Posts() bool { return r.Role == Verifier || r.Role == Implementer }

// Telling lists the claims of a job by which grants usually match it, for whoever must mend one.
func (id Identity) Telling() string {
	told := []string{"sub=" + id.Subject}
	for _, name := range []string{"repository_id", "project_id", "ref", "ref_type", "ref_protected", "environment", "job_workflow_ref"} {
		if value := id.claim(name); value != "" {
			told = append(told, name+"="+value)
		}
	}
	return strings.Join(told, ", ")
}
