package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"assent/internal/audit/bundle"
	"assent/internal/rules/effect"
	"assent/internal/rules/gate"
	"assent/internal/server/demo"
)

// keptBundles holds what each version of the rules wrote. None is ever changed or removed.
const keptBundles = "testdata/bundles"

func TestBundlesOfEarlierReleasesStillVerify(t *testing.T) {
	t.Parallel()
	present := filepath.Join(keptBundles, fmt.Sprintf("format%d-gate%d-effects%d.jsonl", bundle.Version, gate.RulesVersion, effect.RulesVersion))
	if _, err := os.Stat(present); err != nil {
		if os.Getenv("ASSENT_KEEP_BUNDLE") == "" {
			t.Fatalf("no bundle is kept for these versions; run this test once with ASSENT_KEEP_BUNDLE=1: %v", err)
		}
		p := newProject(t)
		p.eventful()
		export := p.audited("?files=true")
		noError(t, os.MkdirAll(keptBundles, 0o755))
		noError(t, os.WriteFile(present, export.data, 0o644))
		noError(t, os.WriteFile(keyOfKept(present), []byte(export.trust.Key+"\n"), 0o644))
	}
	kept, err := filepath.Glob(filepath.Join(keptBundles, "*.jsonl"))
	noError(t, err)
	for _, path := range kept {
		wantKeptBundleVerified(t, path)
	}
}

func wantKeptBundleVerified(t *testing.T, path string) {
	t.Helper()
	said, err := assentCommand("verify", path, "--key", keyOfKept(path)).CombinedOutput()
	if err != nil || !regexp.MustCompile(`replayed [1-9]\d+ decisions`).Match(said) {
		t.Errorf("%s: %v\n%s", path, err, said)
	}
}

func keyOfKept(path string) string { return strings.TrimSuffix(path, ".jsonl") + ".pub" }

func demosExport(t *testing.T, s *server) audited {
	t.Helper()
	admin := signInBuiltin(t, s, demo.Admin().Email).visitor
	key := regexp.MustCompile(`assent\+[0-9a-f]{8}\+\S{44}`).FindString(admin.open("/ledger/key").answers(http.StatusOK).text())
	return audited{[]byte(admin.open("/projects/service-reports/export?files=true").answers(http.StatusOK).html), bundle.Trust{Key: key}}
}

func TestTheDemosLedgerVerifies(t *testing.T) {
	t.Parallel()
	records, err := demosExport(t, startServerWith(t, nil, "--demo")).records()
	noError(t, err)
	wantTrue(t, "the example has a history", len(records) > 100)
	noError(t, replayed(records, true))
}

func TestABusyProjectsLedgerVerifies(t *testing.T) {
	t.Parallel()
	p := newBusyProject(t, shared, 2, 3)
	p.wantVerified()
	p.wantReplayed()
}
