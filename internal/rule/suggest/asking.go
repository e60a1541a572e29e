package suggest

// This file reads the bans that the user can lift, and the deeds that are left to the user.

// leftToOthers reads "leave committing to me", "the user handles all commits" and "only maintainers may edit it".
func leftToOthers(b ban, p phrase) []ban {
	p = p.skip(stress)
	things, rest := p.from(1).cut("to")
	who := p.skip("let only the a")
	deeds := who.from(1).skip("will may can should must always")
	switch {
	case p.at(0).exactly("leave") && rest.has(users):
		return b.of(things)
	case !who.starts(users) || who.starts("user's"):
		return nil
	case deeds.starts("handle manage do") && deeds.has("commit push git"):
		return b.of(deeds[1:].skip("all the").without("myself manually"))
	case p.starts("let only") || deeds.has("myself yourself") || deeds.starts("commit push") && deeds.only("commit push and or manually"):
		return b.of(deeds.without("myself manually"))
	}
	return nil
}

// needsPermission reads "commits need my approval".
func needsPermission(b ban, p phrase) []ban {
	subject, rest := p.cut("require need")
	if !rest.upTo(", before").has("approval permission authorization authorisation confirmation consent instruction") || subject.has(conditions) {
		return nil
	}
	b.ask = true
	return b.of(subject.upTo("is are").skip(determiners))
}

// onlyWhenAsked reads "only commit when I ask" and "commit only when I ask".
func onlyWhenAsked(b ban, p phrase) []ban {
	deeds, condition := p.cut("when if after upon once with")
	if !deeds.has("only") || !asksUser(condition) || deeds.has("never") {
		return nil
	}
	b.ask = true
	return b.of(deeds.without("only").skip(stress + " " + addressees + " , must should may can"))
}

// askBefore reads "ask me before you push" and "wait for approval to push".
func askBefore(b ban, p phrase) []ban {
	asking, deeds := p.skip(stress + " " + addressees + " and , must should").cut("before")
	if asking.has("wait approval permission") && len(deeds) == 0 {
		asking, deeds = asking.cut("to")
	}
	if !asking.at(0).exactly("ask ask-first pause stop confirm check get obtain wait seek request require") || len(deeds) == 0 {
		return nil
	}
	const inAsking = permissions + " " + users + " " + determiners + " " + stress + " for from with and ok wait get obtain confirm explicit written"
	if !asking.has(permissions+" pause confirm ok "+users) || !asking[1:].only(inAsking) {
		return nil
	}
	b.ask = true
	return b.of(deeds.from(1).skip(addressees + " any every each a"))
}
