package record

// Class is the cause that a classification gives for a failure.
type Class string

// The classes.
const (
	TestDefect           Class = "test_defect"
	EnvironmentDrift     Class = "environment_drift"
	VerifierDefect       Class = "verifier_defect"
	DependencyFailure    Class = "dependency_failure"
	ImplementationDefect Class = "implementation_defect"
	ScopeViolation       Class = "scope_violation"
	EvidenceGap          Class = "evidence_gap"
	AuthorityGap         Class = "authority_gap"
	Unknown              Class = "unknown"
)

// Classes lists every class.
func Classes() []Class {
	return []Class{
		TestDefect, EnvironmentDrift, VerifierDefect, DependencyFailure,
		ImplementationDefect, ScopeViolation, EvidenceGap, AuthorityGap, Unknown,
	}
}

// SetsAside reports whether the class puts the cause outside the revision.
func (c Class) SetsAside() bool {
	return c == TestDefect || c == EnvironmentDrift || c == VerifierDefect || c == DependencyFailure
}
