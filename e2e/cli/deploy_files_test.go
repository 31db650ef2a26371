package cli_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	. "assent/e2e/harness"
	"assent/internal/cli/usage"
)

// No test runs a container or systemd, so this holds their files to the program's own help.
func TestTheDeploymentFilesUseWhatExists(t *testing.T) {
	t.Parallel()
	serve, _ := DescribedCommands(t).Child("serve")
	paths, err := filepath.Glob("../../docs/deploy/*")
	NoError(t, err)
	var all string
	for _, path := range paths {
		all += string(ContentOf(t, path))
	}
	variables := regexp.MustCompile(`ASSENT_\w+`).FindAllString(all, -1)
	WantTrue(t, "the files set variables", len(variables) > 0)
	for _, name := range variables {
		WantTrue(t, "serve reads "+name, slices.ContainsFunc(serve.Flags, func(flag usage.Value) bool { return slices.Contains(flag.Variables, name) }))
	}
	calls := regexp.MustCompile(`(?m)^(?:ExecStart=\S+|CMD|\s+command:) (.*)`).FindAllStringSubmatch(all, -1)
	WantTrue(t, "the image and the unit each start it", len(calls) >= 2)
	for _, call := range calls {
		words := regexp.MustCompile(`[^\s\[\]",=]+`).FindAllString(call[1], -1)
		WantEqual(t, "the command", words[0], serve.Name)
		for _, word := range words {
			_, known := usage.Find(serve.Flags, word)
			WantTrue(t, "serve takes "+word, known || !strings.HasPrefix(word, "-"))
		}
	}
	language := regexp.MustCompile(`(?m)^go (\d+\.\d+)`).FindSubmatch(ContentOf(t, "../../go.mod"))
	WantText(t, "the Dockerfile", all, "FROM golang:"+string(language[1])+" ")
}

func TestTheComposeFilePassesEverySetting(t *testing.T) {
	t.Parallel()
	var compose struct {
		Services map[string]struct {
			EnvFile     []struct{ Path string } `yaml:"env_file"`
			Environment map[string]string
		}
	}
	NoError(t, yaml.Unmarshal(ContentOf(t, "../../docs/deploy/compose.yaml"), &compose))
	server := compose.Services["assent"]
	WantEqual(t, "the file that it passes on", TheOnly(t, server.EnvFile).Path, ".env")
	var overridden []string
	for name, value := range server.Environment {
		if value != "" && !strings.HasPrefix(value, "${"+name) {
			overridden = append(overridden, name)
		}
	}
	slices.Sort(overridden)
	WantList(t, "what that file cannot set", overridden, "ASSENT_DATABASE_URL", "ASSENT_LISTEN", "PGPASSWORD")
}
