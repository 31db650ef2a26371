package cli

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"

	"assent/internal/api"
	"assent/internal/base/lazyregexp"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/cli/client"
	"assent/internal/cli/git"
	"assent/internal/model/record"
)

// submission is all that a checkout tells the server about a revision.
type submission struct {
	*local
	subject string
	authors []string
	commits []record.Commit
	claims  []record.Claim
	// firstClaims are those made only for an environment's first release, which a plain submit leaves out.
	firstClaims []record.Claim
	// keeps names the versions that are not claimed, though an environment with no release yet lacks them.
	keeps []string
	// deleted has the keys of the contracts whose file an earlier commit had, and this revision lacks.
	deleted []string
	// reverted has those of the contracts whose work was last reverted.
	reverted []string
	// fixes has the ids of the problems that it says it fixes.
	fixes []string
	// object is the commit as git stores it.
	object []byte
	links  record.Links
}

// prepare gathers the authors, and finds or proposes the version that each contract's file stands
// for. The environment is the one that the command names, if any. See history for released.
func (l *local) prepare(ctx context.Context, console *Console, server *client.Client, environment string, released []string) (*submission, error) {
	history, err := l.history(ctx, console, released)
	if err != nil {
		return nil, err
	}
	s := &submission{local: l, subject: history.Subject, authors: history.Authors, commits: history.Commits}
	s.links = l.links(ctx)
	span, err := l.unreleased(ctx, server, environment, len(released) > 0)
	if err != nil {
		return nil, err
	}
	fixes := map[string]git.Commit{}
	trailers, err := l.trailers(ctx, span, fixes)
	if err != nil {
		return nil, err
	}
	ofPulls, err := l.pullClaims(ctx, console, server, span, fixes)
	if err == nil {
		err = s.claimFixes(ctx, console, server, fixes)
	}
	if err != nil {
		return nil, err
	}
	var texts map[string][][]byte
	if l.commit != "" {
		texts = l.repo.ContractTexts(ctx, l.commit)
		if s.object, err = l.repo.Object(ctx, l.commit); err != nil {
			return nil, err
		}
		s.reverted, err = l.repo.Reverted(ctx, l.commit)
		if err != nil {
			return nil, err
		}
	}
	inFiles, err := s.claimFiles(ctx, console, server, environment, texts)
	if err != nil {
		return nil, err
	}
	s.deleted = slices.DeleteFunc(slices.Sorted(maps.Keys(texts)), func(key string) bool { return inFiles[key] > 0 || validate.Name("", key) != nil })
	if err := s.claimTrailers(ctx, console, server, trailers, inFiles); err != nil {
		return nil, err
	}
	return s, s.claimTrailers(ctx, console, server, ofPulls, inFiles)
}

// claimFiles returns the version that each contract's file stands for, given what the files have held, and
// claims those that need it.
func (s *submission) claimFiles(ctx context.Context, console *Console, server *client.Client, environment string, texts map[string][][]byte) (map[string]int, error) {
	stored, err := s.storedVersions(ctx, server, texts)
	if err != nil {
		return nil, err
	}
	versions := map[string]int{}
	for _, file := range s.contracts {
		found, known := stored[file.key]
		if !known {
			found, err = s.proposeFile(ctx, server, file, texts[file.key])
		}
		if err != nil {
			return nil, err
		}
		versions[file.key] = found.Version
		if found.Outdated && !found.ClaimedFor(environment) && !found.Retired {
			console.note("%s is older than a version that was released, so it is not claimed. What stands governs this revision.", file.name)
		}
		if found.Proposed {
			console.note("Proposed %s as version %d of %s.", file.name, found.Version, found.Key)
		}
		if found.Retired {
			console.warn("The contract %s is retired, and is not claimed. Delete %s.", found.Key, file.name)
		}
		switch claim := (record.Claim{Contract: found.Key, Version: found.Version}); {
		case found.ClaimedFor(""):
			s.claims = append(s.claims, claim)
		case found.ClaimedFor(environment):
			s.claims, s.firstClaims = append(s.claims, claim), append(s.firstClaims, claim)
		case found.Claim:
			s.keeps = append(s.keeps, claim.String())
		}
	}
	return versions, nil
}

// submitted submits the revision with only its own commit's authors, or those since --base.
func (l *local) submitted(ctx context.Context, console *Console, server *client.Client, environment string) (api.Candidate, error) {
	prepared, err := l.prepare(ctx, console, server, environment, nil)
	if err != nil {
		return api.Candidate{}, err
	}
	return prepared.candidate(ctx, server)
}

// maxCommitObject leaves room in a request for all else.
const maxCommitObject = 256 << 10

// send submits the revision, with whatever else in holds. Authors and claims only grow, so long
// lists can go in parts.
func (s *submission) send(ctx context.Context, server *client.Client, in api.NewCandidate) (*client.Reply[api.Candidate], error) {
	in.Revision, in.Subject, in.Assumptions, in.Links = s.revision, s.subject, s.assumptions, s.links
	if s.capabilities != nil {
		in.Capabilities = append(slices.Clone(s.capabilities), in.Capabilities...)
	}
	listed := min(len(s.commits), api.MaxCommits)
	in.Commits, in.CommitsLeftOut = s.commits[:listed], len(s.commits)-listed
	if s.revision == string(s.commit) && len(s.object) <= maxCommitObject {
		in.CommitObject = base64.StdEncoding.EncodeToString(s.object)
	}
	authors, keeps, deleted, claims := s.authors, s.keeps, s.deleted, slices.Clone(in.Contracts)
	fixes, reverted := slices.Concat(in.Fixes, s.fixes), s.reverted
	for _, claim := range s.claims {
		claims = append(claims, claim.String())
	}
	for {
		in.Authors, authors = part(authors)
		in.Contracts, claims = part(claims)
		in.Keeps, keeps = part(keeps)
		in.Deleted, deleted = part(deleted)
		in.Reverted, reverted = part(reverted)
		in.Fixes, fixes = part(fixes)
		reply, err := server.Submit(ctx, in)
		if err != nil || len(authors)+len(keeps)+len(deleted)+len(reverted)+len(claims)+len(fixes) == 0 {
			return reply, err
		}
	}
}

func part(items []string) (first, rest []string) {
	n := min(len(items), validate.MaxList)
	return items[:n], items[n:]
}

// candidate submits the revision. A caller who may not gets its newest candidate instead, but only
// if submitting would have added nothing.
func (s *submission) candidate(ctx context.Context, server *client.Client) (api.Candidate, error) {
	submitted, err := s.send(ctx, server, api.NewCandidate{})
	if err == nil {
		return submitted.Value, nil
	} else if !problem.Is(err, problem.Forbidden) {
		return api.Candidate{}, err
	}
	list, err := server.Candidates(ctx, s.revision)
	if err != nil {
		return api.Candidate{}, err
	}
	lacks := "Nobody has submitted " + s.short()
	for _, existing := range list.Value.Items {
		if s.assumptions != nil && !maps.Equal(s.assumptions, existing.Assumptions) {
			lacks = "Nobody has submitted " + s.short() + " with these assumptions"
			continue
		}
		if s.capabilities != nil && !slices.Equal(s.capabilities, existing.Capabilities) {
			lacks = "Nobody has submitted " + s.short() + " with these capabilities"
			continue
		}
		missing := s.missingFrom(existing)
		if len(missing) == 0 {
			return existing, nil
		}
		lacks = fmt.Sprintf("Revision %s was submitted without %s", s.short(), some(missing))
		break
	}
	return api.Candidate{}, s.needsSubmitter(lacks)
}

func (s *submission) missingFrom(existing api.Candidate) (missing []string) {
	for _, claim := range s.claims {
		claimed := slices.ContainsFunc(existing.Claims, func(has api.Claim) bool { return has.Contract == claim.Contract && has.Version >= claim.Version })
		if !claimed && !slices.Contains(existing.Struck, claim.String()) {
			missing = append(missing, "the claim "+claim.String())
		}
	}
	for _, id := range s.fixes {
		if !slices.Contains(existing.Fixes, id) {
			missing = append(missing, "the fix for "+id)
		}
	}
	for _, author := range s.authors {
		if !slices.ContainsFunc(slices.Concat(existing.Authors, existing.Struck), func(has string) bool { return strings.EqualFold(has, author) }) {
			missing = append(missing, "the author "+author)
		}
	}
	return missing
}

func (s *submission) needsSubmitter(lacks string) error {
	command := "assent submit --revision " + shellWord(s.revision)
	if base := cmp.Or(s.base, s.since); base != "" {
		command += " --base " + string(base)
	}
	for _, claim := range s.firstClaims {
		command += " --contract " + claim.String()
	}
	for _, name := range s.capabilities {
		command += " --capability " + shellWord(name)
	}
	for _, name := range slices.Sorted(maps.Keys(s.assumptions)) {
		command += " --assume " + shellWord(name+"="+s.assumptions[name])
	}
	return problem.New(problem.Forbidden, "%s, and this token may not submit. An implementer or a verifier must first run: %s", lacks, command)
}

var plainWord = lazyregexp.Regexp(`^[\w.=/@:-]+$`)

// shellWord quotes a value, if need be, for a command that someone will paste into a shell.
func shellWord(value string) string {
	if plainWord().MatchString(value) {
		return value
	}
	return "'" + strings.ReplaceAll(value, "'", `'\''`) + "'"
}
