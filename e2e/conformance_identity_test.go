package e2e

import (
	"assent/internal/api"
	"assent/internal/model/reason"
)

func wrongSubject(s scene) api.Candidate {
	c, other := s.built(contractOf(builtRight(), testedBy("totals"))), freshRevision()
	if s.faulty() {
		s.ci.upload(c, map[string][]byte{
			"source":     provenanceOf(ourImage, other, freshRevision()),
			"dependency": provenanceOf(ourImage, other, c.Revision),
			"tests":      append(builtFrom(c, ourImage), attestedTests(other, totalsPassed)...),
		}[s.fault]).invalid("subject")
		wantEqual(s.t, "the uploads kept", len(listOf[api.Evidence](s.ci, "/candidates/"+c.ID+"/evidence")), 0)
		s.ci.request(c, production, "image="+ourImage).held(reason.EvidenceMissing, reason.ApprovalRequired)
		return c
	}
	s.ci.upload(c, append(builtFrom(c, ourImage), attestedTests(c.Revision, totalsPassed)...)).ok()
	s.reviewer.approve(s.ci.request(c, production, "image="+ourImage).held(reason.ApprovalRequired)).admitted()
	return c
}

func otherArtifact(s scene) api.Candidate {
	c := s.built(contractOf(builtRight()))
	s.ci.upload(c, builtFrom(c, ourImage)).ok()
	artifacts := map[string][]string{"another": {"image=" + otherImage}, "one-of-two": {"image=" + ourImage, "worker=" + otherImage}, "none": nil}[s.fault]
	if s.faulty() {
		s.reviewer.approve(s.ci.request(c, production, artifacts...).ok()).held(reason.EvidenceUnresolved)
		return c
	}
	s.ci.upload(c, builtFrom(c, otherImage)).ok()
	s.reviewer.approve(s.ci.request(c, production, "image=registry.example.test/shop@"+ourImage, "worker="+otherImage).held(reason.ApprovalRequired)).admitted()
	return c
}
