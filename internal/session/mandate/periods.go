package mandate

// The names of the time limits in clauses 8 to 10.
const (
	PeriodComplaint   = "complaint"    // to complain, from the session's last act
	PeriodAccount     = "account"      // to acknowledge and account
	PeriodAppearance  = "appearance"   // to appear; also how long before an unread paper counts as delivered
	PeriodDefence     = "defence"      // to defend, or to answer a dealing
	PeriodReply       = "reply"        // to reply, or to answer questions or an appeal
	PeriodAppeal      = "appeal"       // to appeal, or to have a default set aside
	PeriodCureDispute = "cure-dispute" // to dispute a reported cure
	PeriodLapse       = "lapse"        // for which mandates carry what has nothing to cure
)

// Periods returns the time limits of clauses 8 to 10, in minutes.
func Periods() map[string]int {
	const hour, day = 60, 24 * 60
	return map[string]int{
		PeriodComplaint: 3 * day, PeriodAccount: 2 * hour, PeriodAppearance: day, PeriodDefence: 2 * day,
		PeriodReply: day, PeriodAppeal: 7 * day, PeriodCureDispute: 45, PeriodLapse: 7 * day,
	}
}
