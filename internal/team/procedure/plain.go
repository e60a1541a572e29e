package procedure

// Plain says where a matter stands in everyday words, to follow "It is".
func (s State) Plain() string {
	switch s {
	case Ready:
		return "waiting to be decided"
	case Declared:
		return "confirmed"
	case Ordered, Curing:
		return "to be put right"
	case CureReported:
		return "reported as put right"
	case Cured:
		return "put right"
	case Appealed, Challenged:
		return "being heard again"
	case HandedOver:
		return "handed over"
	case Cleared, Proposed, Noticed, Dismissed, Withdrawn, Delivered, Agreed, Disputed, Closed:
		return string(s)
	default:
		return "not yet decided"
	}
}
