package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"strings"

	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
	"assent/internal/cli/pipeline"
	"assent/internal/model/record"
)

// findForge reads the remote, and refuses --pipeline before anything is made if there is none to write for.
func (s *setup) findForge(ctx context.Context, c *initCommand) (err error) {
	if c.Forge != "" {
		if err := validate.OneOf("--forge", record.ForgeKind(c.Forge), record.ForgeKinds()...); err != nil {
			return err
		}
	}
	s.origin, err = s.repo.Origin(ctx)
	if err != nil {
		return err
	}
	s.origin.Kind = cmp.Or(record.ForgeKind(c.Forge), s.origin.Kind, pipeline.ForgeOf(os.DirFS(s.repo.Root)))
	if c.Pipeline && s.origin.Kind == "" {
		return problem.Field("--forge", "the remote origin does not show which forge the pipeline is for; give github, gitlab or gitea")
	}
	return nil
}

// offerPipeline writes the pipeline if that is wanted.
func (s *setup) offerPipeline(ctx context.Context, project api.Project, wanted bool) error {
	s.origin.Kind = cmp.Or(s.origin.Kind, project.Forge)
	if !s.hasForge() {
		return nil
	}
	s.console.say("")
	if s.origin.Kind == "" {
		s.console.say("To have a pipeline written, run this again with --pipeline, and --forge github, gitlab or gitea.")
		return nil
	}
	return s.writePipeline(ctx, project, wanted)
}

func (s *setup) hasForge() bool { return s.origin.Kind != "" || s.origin.URL != "" }

// linkToForge says where the repository is connected.
func (s *setup) linkToForge(project api.Project) {
	if !s.hasForge() {
		return
	}
	s.console.say("")
	if project.Forge != "" {
		s.console.say("The repository is connected: %s/forge", project.URL)
		return
	}
	filled := url.Values{}
	for name, value := range map[string]string{"kind": string(s.origin.Kind), "url": s.origin.URL, "repository": s.origin.Repository} {
		if value != "" && value != "https://github.com" {
			filled.Set(name, value)
		}
	}
	s.console.say("Connect the repository, and give its jobs their roles: %s/forge?%s", project.URL, filled.Encode())
}

func (s *setup) writePipeline(ctx context.Context, project api.Project, wanted bool) error {
	files := os.DirFS(s.repo.Root)
	name, written := pipeline.Place(files, s.origin.Kind)
	tool := pipeline.FindTool(files)
	switch {
	case written:
		s.hasPipeline = true
		s.console.say("The pipeline %s is already there, and was left alone.", name)
		return nil
	case !wanted && !s.console.confirm(ctx, fmt.Sprintf("Write the pipeline %s, which tests with %q?", name, tool.Command)):
		s.console.say("To have the pipeline %s written, run this again with --pipeline.", name)
		return nil
	}
	branch, err := s.repo.MainBranch(ctx)
	if err != nil {
		return err
	}
	archive, err := s.server.ArchiveForJobs(ctx)
	if err != nil {
		return err
	}
	text, err := pipeline.Pipeline{
		Forge: s.origin.Kind, URL: s.url, Project: s.project, Branch: branch, Environment: project.Environments[len(project.Environments)-1], Tool: tool,
		Archive: archive,
	}.Text()
	if err != nil {
		return err
	}
	if err := s.repo.Create(name, text); err != nil {
		return inFile(name, err)
	}
	s.hasPipeline = true
	s.console.say("Wrote %s, which tests with %q. Its jobs must be able to reach %s.", name, tool.Command, s.url)
	if archive == "" {
		s.console.say("  Set DOWNLOAD and DOWNLOAD_SHA256 in it, to where you keep Assent's archive for Linux, and its checksum.")
	}
	if tool.ToDo != "" {
		s.console.say("  %s", tool.ToDo)
	}
	if s.origin.Kind == record.GitLab && name != pipeline.GitLabFile {
		s.console.say("  GitLab runs only %s, which was left alone. Move these jobs into it.", pipeline.GitLabFile)
	}
	if s.origin.Kind == record.Gitea {
		s.console.say("  Give the repository the secrets ASSENT_RELEASE_TOKEN and ASSENT_CHECK_TOKEN. The page at the last link makes both.")
	}
	return nil
}

// confirm asks a person at a terminal. Anywhere else, and if they interrupt it, the answer is no.
func (c *Console) confirm(ctx context.Context, question string) bool {
	keyboard, ok := c.In.(*os.File)
	if !ok || !isTerminal(keyboard) || !isTerminal(c.Err) || inCI() {
		return false
	}
	_, _ = fmt.Fprintf(c.Err, "%s [y/N] ", question) // there is nowhere to report a failure
	answered := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(keyboard).ReadString('\n') // the end of the input is a no
		answered <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case answer := <-answered:
		return answer == "y" || answer == "yes"
	case <-ctx.Done():
		return false
	}
}
