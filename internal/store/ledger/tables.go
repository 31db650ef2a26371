package ledger

import "assent/internal/model/record"

// tableOf names the table that holds the records of a kind, with their keys and indexes.
func tableOf(kind record.Kind) string {
	switch kind {
	case "refusal":
		return "" // it has no effect, so the ledger alone keeps it
	case "policy":
		return "policies"
	case "availability":
		return "availabilities"
	case "evidence":
		return "evidence"
	case "paths":
		return "report_paths"
	case "dispatch":
		return "dispatches"
	default:
		return string(kind) + "s"
	}
}
