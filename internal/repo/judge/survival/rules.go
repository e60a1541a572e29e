package survival

import (
	"fmt"
	"slices"

	"bailiff/internal/repo/judge/protocol"
)

// The first four actions go in the four directions.
var (
	actions    = []string{"north", "south", "east", "west", "use", "rest", "wait", "build_bench", "build_fire", "make_pick", "make_spear", "cook"}
	directions = [...]point{{0, -1}, {0, 1}, {1, 0}, {-1, 0}}
)

// The achievements.
const (
	gatherWood = 1 << iota
	drinkWater
	eatBerries
	mineStone
	mineOre
	catchRabbit
	killWolf
	buildBench
	buildFire
	makePick
	makeSpear
	cookMeat
	restWhenTired
	surviveNight
)

const nothing = -1

// yields says what using the tile ahead does.
var yields = [...]struct {
	tile        byte
	tool, gives int
	amount      int
	achievement uint
}{
	{water, nothing, drink, 3, drinkWater},
	{tree, nothing, wood, 1, gatherWood},
	{bush, nothing, food, 3, eatBerries},
	{rock, pick, stone, 1, mineStone},
	{ore, pick, stone, 2, mineOre},
	{rabbit, spear, meat, 1, catchRabbit},
	{wolf, spear, meat, 1, killWolf},
}

// recipes says what can be made. One builds a tile ahead, or gives something while near a tile.
var recipes = [...]struct {
	action        string
	takes, cost   int
	builds, near  byte
	gives, amount int
	achievement   uint
}{
	{"build_bench", wood, 2, bench, 0, 0, 0, buildBench},
	{"build_fire", stone, 2, fire, 0, 0, 0, buildFire},
	{"make_pick", wood, 1, 0, bench, pick, 1, makePick},
	{"make_spear", wood, 1, 0, bench, spear, 1, makeSpear},
	{"cook", meat, 1, 0, fire, food, full, cookMeat},
}

// Step carries out an action, and lets time pass. An action that cannot work does nothing.
func (w *World) Step(action string) (protocol.State, error) {
	switch i := slices.Index(actions, action); {
	case i < 0:
		return protocol.State{}, fmt.Errorf("%q is not an action", action)
	case i < len(directions):
		w.facing, w.at = i, w.move(w.at, directions[i])
	case action == "use":
		w.use()
	case action == "rest":
		if w.has[energy] < full-1 {
			w.achieved |= restWhenTired
		}
		w.gain(energy, 1)
	default:
		w.craft(action)
	}
	w.t++
	w.moveAnimals()
	w.wear()
	return w.observe(), nil
}

func (w *World) gain(count, amount int) { w.has[count] = min(max(w.has[count]+amount, 0), full) }

// move takes whoever is at p one step, if there is grass there, and returns where they are.
func (w *World) move(p, direction point) point {
	to := p.plus(direction)
	if w.tile(to) != grass {
		return p
	}
	w.set(to, w.tile(p))
	w.set(p, grass)
	return to
}

func (w *World) use() {
	ahead := w.at.plus(directions[w.facing])
	for _, y := range yields {
		if y.tile == w.tile(ahead) && (y.tool == nothing || w.has[y.tool] > 0) {
			w.gain(y.gives, y.amount)
			w.achieved |= y.achievement
			if y.tile != water {
				w.set(ahead, grass)
				w.animals = slices.DeleteFunc(w.animals, func(p point) bool { return p == ahead })
			}
			return
		}
	}
}

func (w *World) craft(action string) {
	ahead := w.at.plus(directions[w.facing])
	for _, r := range recipes {
		switch {
		case r.action != action || w.has[r.takes] < r.cost:
			continue
		case r.builds != 0 && w.tile(ahead) == grass:
			w.set(ahead, r.builds)
		case r.near != 0 && w.near(r.near):
			w.gain(r.gives, r.amount)
		default:
			continue
		}
		w.gain(r.takes, -r.cost)
		w.achieved |= r.achievement
	}
}

func (w *World) near(tile byte) bool {
	for i := range 9 {
		if w.tile(w.at.plus(point{i%3 - 1, i/3 - 1})) == tile {
			return true
		}
	}
	return false
}

// release tries one place, out of sight, for a new animal.
func (w *World) release(animal byte) {
	if p := w.anywhere(); w.tile(p) == grass && p.distance(w.at) > sight {
		w.set(p, animal)
		w.animals = append(w.animals, p)
	}
}

func (w *World) moveAnimals() {
	if w.night() && w.t%8 == 0 {
		w.release(wolf)
	}
	stay := w.animals[:0]
	for _, p := range w.animals {
		hunting := w.tile(p) == wolf && p.distance(w.at) <= 2*sight && !w.near(fire)
		switch {
		case w.tile(p) == wolf && !w.night():
			w.set(p, grass)
			continue
		case hunting && p.distance(w.at) == 1:
			if w.roll(4) == 0 {
				w.gain(health, -1)
			}
		case hunting:
			if d := directions[w.roll(4)]; p.plus(d).distance(w.at) < p.distance(w.at) {
				p = w.move(p, d)
			}
		case w.roll(3) == 0:
			p = w.move(p, directions[w.roll(4)])
		}
		stay = append(stay, p)
	}
	w.animals = stay
}

// wear makes the castaway thirsty, hungry and tired, and hurts or heals them.
func (w *World) wear() {
	for _, need := range [...]struct{ count, period int }{{drink, 12}, {food, 16}, {energy, 14}} {
		if w.t%need.period == 0 {
			w.gain(need.count, -1)
		}
	}
	switch wanting := min(w.has[food], w.has[drink], w.has[energy]) == 0; {
	case w.has[health] == 0:
	case wanting && w.t%6 == 0:
		w.gain(health, -1)
	case !wanting && w.t%20 == 0:
		w.gain(health, 1)
	}
	if w.t%dayLength == 0 && w.has[health] > 0 {
		w.achieved |= surviveNight
	}
}
