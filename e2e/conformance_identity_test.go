package e2e

import (
	"assent/internal/api"
	"assent/internal/reason"
)

func wrongSubject(s scene) api.Candidate {
	c, other := s.built(contractOf(builtRight(), testedBy("totals"))), freshRevision()
	if s.faulty() {
		s.ci.upload(c, map[string][]byte{
			"source":     provenanceOf(image, other, freshRevision()),
			"dependency": provenanceOf(image, other, c.Revision),
			"tests":      append(builtFrom(c, image), attestedTests(other, totalsPassed)...),
		}[s.fault]).invalid("subject")
		wantEqual(s.t, "the uploads kept", len(listOf[api.Evidence](s.ci, "/candidates/"+c.ID+"/evidence")), 0)
		s.ci.request(c, production, "image="+image).held(reason.EvidenceMissing, reason.ApprovalRequired)
		return c
	}
	s.ci.upload(c, append(builtFrom(c, image), attestedTests(c.Revision, totalsPassed)...)).ok()
	s.reviewer.approve(s.ci.request(c, production, "image="+image).held(reason.ApprovalRequired)).admitted()
	return c
}

func otherArtifact(s scene) api.Candidate {
	c := s.built(contractOf(builtRight()))
	s.ci.upload(c, builtFrom(c, image)).ok()
	artifacts := map[string][]string{"another": {"image=" + otherImage}, "one-of-two": {"image=" + image, "worker=" + otherImage}, "none": nil}[s.fault]
	if s.faulty() {
		s.reviewer.approve(s.ci.request(c, production, artifacts...).ok()).held(reason.EvidenceUnresolved)
		return c
	}
	s.ci.upload(c, builtFrom(c, otherImage)).ok()
	s.reviewer.approve(s.ci.request(c, production, "image=registry.example.test/shop@"+image, "worker="+otherImage).held(reason.ApprovalRequired)).admitted()
	return c
}
