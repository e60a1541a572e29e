package entry

func matterBodies() []Body { return nil }
