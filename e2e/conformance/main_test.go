// The cases of docs/reference/conformance.md, and the switches that show that each rule has one.
package conformance_test

import (
	"testing"

	"assent/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
