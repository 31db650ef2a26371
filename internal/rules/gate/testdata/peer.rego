# The benchmark's peer: the gate's rules on acceptance, evidence and approvals, for OPA. Each
# lookup table is a comprehension that OPA can index, so that its time is linear too.
package gate

weight := {"self_reported": 0, "separate_context": 1, "deterministic": 2}

here := [r | some r in input.results; r.revision == input.revision]

strong := [r | some r in here; weight[r.grade] >= weight[input.policy.min_grade]]

passes := {check: cases |
	check := strong[_].check_digest
	cases := {name | some i; strong[i].check_digest == check; name := strong[i].passed[_]}
}

broken := {r.check_digest | some r in here; r.failed != []}

signed := {c.digest | some c in input.commitments}

approvers := {a.person | some a in input.approvals; not a.person in input.authors}

reasons contains {"code": "clause_unaccepted", "clause": c.id} if {
	some c in input.clauses
	not signed[c.digest]
}

reasons contains {"code": "evidence_violated", "check": c.id} if {
	some c in input.checks
	broken[c.digest]
}

reasons contains {"code": "evidence_missing", "check": c.id} if {
	some c in input.checks
	c.min_cases > count(object.get(passes, c.digest, set()))
}

reasons contains {"code": "approval_required"} if input.policy.approvals > count(approvers)

decision := {"admitted": reasons == set(), "reasons": reasons}
