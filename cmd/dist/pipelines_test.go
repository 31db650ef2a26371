//go:build linux

package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// installScripts returns what an example pipeline runs to install Assent, followed by what its runner then does.
func installScripts(t *testing.T, example string) (scripts []string) {
	t.Helper()
	text, err := os.ReadFile("../../docs/examples/" + example)
	if err != nil {
		t.Fatal(err)
	}
	var pipeline struct {
		Jobs    map[string]struct{ Steps []struct{ Name, Run string } }
		Default struct {
			Before []string `yaml:"before_script"`
		}
	}
	if err := yaml.Unmarshal(text, &pipeline); err != nil {
		t.Fatal(err)
	}
	for _, job := range pipeline.Jobs {
		for _, step := range job.Steps {
			if step.Name == "Install assent" {
				scripts = append(scripts, step.Run+`PATH=$(cat "$GITHUB_PATH"):$PATH`)
			}
		}
	}
	if before := pipeline.Default.Before; before != nil {
		scripts = append(scripts, strings.Join(before, "\n"))
	}
	if len(scripts) == 0 {
		t.Fatalf("%s installs nothing", example)
	}
	return scripts
}

func TestTheExamplePipelinesInstallAnArchiveOnlyIfItIsSound(t *testing.T) {
	packed, err := packTar("assent-1.2.3-linux-amd64", files{"assent": []byte("#!/bin/sh\necho It runs.\n"), "completions/bash/assent": []byte("exit 1")})
	if err != nil {
		t.Fatal(err)
	}
	archive := filepath.Join(t.TempDir(), "download")
	if err := os.WriteFile(archive, packed, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, example := range []string{"github-actions.yml", "gitea-actions.yml", "gitlab-ci.yml"} {
		for _, script := range installScripts(t, example) {
			for sum, sound := range map[[sha256.Size]byte]bool{sha256.Sum256(packed): true, sha256.Sum256(nil): false} {
				job := exec.Command("bash", "-e", "-c", script+"\nassent")
				job.Dir = t.TempDir()
				job.Env = []string{
					"PATH=" + os.Getenv("PATH"), "TMPDIR=" + job.Dir, "RUNNER_TEMP=" + job.Dir, "GITHUB_PATH=" + job.Dir + "/path",
					"DOWNLOAD=file://" + archive, fmt.Sprintf("DOWNLOAD_SHA256=%x", sum),
				}
				if said, err := job.CombinedOutput(); (err == nil) != sound || strings.Contains(string(said), "It runs.") != sound {
					t.Errorf("%s, with a sound archive %v: %v\n%s", example, sound, err, said)
				}
			}
		}
	}
}
