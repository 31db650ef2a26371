package access

// LocalIssuer stands for a server that has one person and no provider.
const LocalIssuer = "local"

// LocalPerson returns that person, who stays the same whatever they are called.
func LocalPerson(name, email string) Identity {
	return Identity{Issuer: LocalIssuer, Subject: "owner", Name: name, Email: FoldEmail(email), EmailVerified: true}
}

// EveryRight is what that person holds in each project: every role, everywhere and in every area.
func EveryRight() (rights Rights) {
	for _, role := range Roles() {
		right := Right{Grant: LocalIssuer, Role: role, EveryArea: true}
		if role == Verifier {
			right.Grade = SeparateContext
		}
		rights = append(rights, right)
	}
	return rights
}

// Operator stands in place of a grant for an admin whom the server's settings name.
const Operator = "operator"

// OperatorRights is what such an admin holds in each project.
func OperatorRights() Rights { return Rights{{Grant: Operator, Role: Admin}} }
