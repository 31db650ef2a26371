package evidence

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"assent/internal/base/lazyregexp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// resource is in-toto's description of an artifact, a repository or a dependency.
type resource struct {
	Name   string            `json:"name"`
	URI    string            `json:"uri"`
	Digest map[string]string `json:"digest"`
}

func (r resource) digests() (digests []string) {
	for _, algorithm := range slices.Sorted(maps.Keys(r.Digest)) {
		if value := plain(r.Digest[algorithm]); value != "" && len(algorithm)+len(value) < 500 {
			digests = append(digests, ArtifactDigest(plain(algorithm)+":"+value))
		}
	}
	return digests
}

var hexadecimal = lazyregexp.Regexp(`^[0-9a-fA-F]+$`)

// ArtifactDigest spells a digest as algorithm:value, so that equal ones compare equal. It also takes
// an image's name@digest, and the bare output of sha256sum or sha512sum.
func ArtifactDigest(text string) string {
	text = strings.TrimSpace(text[strings.LastIndex(text, "@")+1:])
	algorithm, value, named := strings.Cut(text, ":")
	if !named {
		algorithm, value = map[int]string{64: "sha256", 128: "sha512"}[len(text)], text
	}
	if hexadecimal().MatchString(value) {
		value = strings.ToLower(value)
	}
	return strings.TrimPrefix(strings.ToLower(algorithm)+":"+value, ":")
}

// commitHashes keeps the digests under which tools write a commit. GitLab's is sha256, whatever its length.
func commitHashes(digests []string) (hashes []string) {
	for _, digest := range digests {
		if algorithm, hash, _ := strings.Cut(digest, ":"); algorithm == "gitcommit" || algorithm == "sha1" || algorithm == "sha256" {
			hashes = append(hashes, hash)
		}
	}
	return hashes
}

// provenance is SLSA's, of version 1 or 0.2.
type provenance struct {
	RunDetails struct {
		Builder identified `json:"builder"`
	} `json:"runDetails"`
	BuildDefinition struct {
		// The builder decides what these hold.
		Parameters struct {
			Workflow     jsontext.Value `json:"workflow"`
			Source       jsontext.Value `json:"source"`
			ConfigSource jsontext.Value `json:"configSource"`
			Repository   jsontext.Value `json:"repository"`
			Ref          jsontext.Value `json:"ref"`
		} `json:"externalParameters"`
		Dependencies []resource `json:"resolvedDependencies"`
	} `json:"buildDefinition"`

	Builder    identified `json:"builder"`
	Invocation struct {
		ConfigSource resource `json:"configSource"`
	} `json:"invocation"`
	Materials []resource `json:"materials"`
}

// asked is the repository that a build was asked for.
type asked struct {
	resource
	Repository string `json:"repository"`
	Ref        string `json:"ref"`
}

// source tells what was built from what was only used. That is the repository which the build was
// asked for or, if it names none, the dependency called the source, or else the first if that is in git.
func (p provenance) source() resource {
	wanted, used := p.asked(), slices.Concat(p.BuildDefinition.Dependencies, p.Materials)
	if len(wanted.Digest) > 0 {
		return wanted.resource
	}
	repository, ref := repositoryAt(cmp.Or(wanted.URI, wanted.Repository))
	if repository != "" {
		used = slices.DeleteFunc(used, func(r resource) bool {
			its, at := repositoryAt(r.URI)
			return its != repository || at != "" && shortRef(cmp.Or(wanted.Ref, ref, at)) != shortRef(at)
		})
	} else if i := slices.IndexFunc(used, func(r resource) bool { return r.Name == "source" || r.Name == "inputs/result" }); i >= 0 {
		return used[i]
	}
	if len(used) == 0 || repository == "" && !strings.HasPrefix(used[0].URI, "git+") && used[0].Digest["gitCommit"] == "" {
		return resource{}
	}
	return used[0]
}

func (p provenance) asked() asked {
	given := p.BuildDefinition.Parameters
	for _, value := range []jsontext.Value{given.Source, given.Workflow, given.ConfigSource, given.Repository} {
		var wanted asked
		if json.Unmarshal(value, &wanted.URI) != nil && json.Unmarshal(value, &wanted) != nil {
			continue
		}
		// A workflow's file or a folder is no repository.
		if strings.Contains(wanted.URI+wanted.Repository, "://") || len(wanted.Digest) > 0 {
			if wanted.Ref == "" {
				_ = json.Unmarshal(given.Ref, &wanted.Ref) // any other value names no ref
			}
			return wanted
		}
	}
	return asked{resource: p.Invocation.ConfigSource}
}

var gitAddress = lazyregexp.Regexp(`^(?:[\w+]+://)?(?:[^/@]+@)?([^@#]*?)(?:\.git)?/?(?:[@#](.*))?$`)

// repositoryAt splits git+https://host/name.git@ref into host/name and the ref.
func repositoryAt(uri string) (repository, ref string) {
	parts := gitAddress().FindStringSubmatch(uri)
	if parts == nil {
		return uri, ""
	}
	return strings.ToLower(parts[1]), parts[2]
}

func shortRef(ref string) string {
	return strings.TrimPrefix(strings.TrimPrefix(ref, "refs/heads/"), "refs/tags/")
}
