// Package pipeline writes the CI pipeline of a checkout. The examples of the manual come from the same templates.
package pipeline

import (
	"embed"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"assent/internal/api"
	"assent/internal/base/lazyregexp"
	"assent/internal/model/record"
)

//go:embed *.tmpl
var templates embed.FS

// Pipeline is what one is written from.
type Pipeline struct {
	Forge record.ForgeKind
	// URL and Project are Assent's. Branch is released to Environment.
	URL, Project, Branch, Environment string
	Tool                              Tool
	// Archive is where the server offers its own program. Without it, the owner must name a release's archive.
	Archive string
	// Example adds a build and a deploy, for which only their owner knows the commands.
	Example bool
}

// Text returns the pipeline's file.
func (p Pipeline) Text() (string, error) {
	name := "actions.tmpl"
	if p.Forge == record.GitLab {
		name = "gitlab.tmpl"
	}
	parsed, err := template.New(name).Delims("{%", "%}").Funcs(template.FuncMap{"scalar": scalar}).ParseFS(templates, name)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = parsed.Execute(&text, p)
	return text.String(), err
}

// Gitea tells the template of Actions which of its two forges it is for.
func (p Pipeline) Gitea() bool { return p.Forge == record.Gitea }

var plain = lazyregexp.Regexp(`^[a-z][\w./:-]*\w$`)

// scalar quotes a text, unless YAML reads it as it stands.
func scalar(text string) string {
	if plain().MatchString(text) && !slices.Contains([]string{"true", "false", "null", "yes", "no", "on", "off"}, strings.ToLower(text)) {
		return text
	}
	return strconv.Quote(text)
}

// GitLabFile is the one that GitLab runs.
const GitLabFile = ".gitlab-ci.yml"

// Place returns the file to write, or the one that runs Assent already.
func Place(checkout fs.FS, forge record.ForgeKind) (name string, written bool) {
	folder := ".github/workflows"
	switch {
	case forge == record.GitLab && (!exists(checkout, GitLabFile) || runsAssent(checkout, GitLabFile)):
		return GitLabFile, exists(checkout, GitLabFile)
	case forge == record.GitLab:
		folder = ".gitlab/ci"
	// Gitea and Forgejo read only the first of these that is there, so a new one would switch the others off.
	case forge == record.Gitea && exists(checkout, ".forgejo/workflows"):
		folder = ".forgejo/workflows"
	case forge == record.Gitea && (exists(checkout, ".gitea/workflows") || !exists(checkout, folder)):
		folder = ".gitea/workflows"
	}
	others, _ := fs.Glob(checkout, folder+"/*.y*ml") // the pattern is well formed
	for _, other := range others {
		if runsAssent(checkout, other) {
			return other, true
		}
	}
	name = folder + "/" + api.DefaultWorkflow
	return name, exists(checkout, name)
}

// ForgeOf tells the forge by the files that it reads, for a host whose name does not. Gitea reads GitHub's too, so those tell nothing.
func ForgeOf(checkout fs.FS) record.ForgeKind {
	switch {
	case exists(checkout, ".gitea"), exists(checkout, ".forgejo"):
		return record.Gitea
	case exists(checkout, GitLabFile):
		return record.GitLab
	default:
		return ""
	}
}

func runsAssent(checkout fs.FS, name string) bool {
	return holds(checkout, name, "assent gate") || holds(checkout, name, "assent check")
}

func exists(checkout fs.FS, name string) bool {
	_, err := fs.Stat(checkout, name)
	return err == nil
}

// holds is false for a file that cannot be read.
func holds(checkout fs.FS, name, text string) bool {
	content, err := fs.ReadFile(checkout, name)
	return err == nil && strings.Contains(string(content), text)
}
