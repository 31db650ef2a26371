package record

// A Topic gathers the records that are written one after another, under one lock, and that the rules
// read together. So its last entry says all about it. Records that the gate does not read have none.
type Topic string

// Terms is the topic of the policy, of who may do what, and of every contract.
const Terms Topic = "terms"

// RevisionTopic is the topic of a revision's records.
func RevisionTopic(revision string) Topic { return Topic("revision " + revision) }

// TopicOf goes by where a Set files the record, so that the two cannot disagree.
func TopicOf(record Record) Topic {
	s := NewSet()
	s.Add(record)
	for revision := range s.Revisions {
		return RevisionTopic(revision)
	}
	if len(s.Contracts)+len(s.Entries) > 0 {
		return Terms
	}
	return ""
}
