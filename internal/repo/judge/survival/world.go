// Package survival is the built-in world: a castaway on a small island scores
// one point for each distinct achievement.
//
// A seed and a list of actions fix the whole episode on every platform: there is
// one generator, only integer arithmetic, and no iteration over a map.
package survival

import (
	"math/bits"
	"math/rand/v2"
	"strconv"

	"bailiff/internal/repo/judge/protocol"
)

const (
	side      = 32 // of the map
	sight     = 4  // tiles seen in each direction
	dayLength = 120
	dusk      = 80
	full      = 9 // the most of anything
)

// The tiles, as the agent sees them.
const (
	grass    = '.'
	water    = '~'
	tree     = 'T'
	bush     = '*'
	rock     = '#'
	ore      = '$'
	bench    = 'B'
	fire     = 'F'
	rabbit   = 'r'
	wolf     = 'W'
	castaway = '@'
)

// What the castaway has, as indexes into counts.
const (
	health = iota
	food
	drink
	energy
	wood
	stone
	meat
	pick
	spear
)

var counts = [...]string{"health", "food", "drink", "energy", "wood", "stone", "meat", "pick", "spear"}

// Manifest describes the world. Its version changes with the golden trajectory.
func Manifest() protocol.Manifest {
	m := protocol.Manifest{
		Protocol: protocol.Version, Name: "survival", Version: "1", MaxSteps: 1000, SeedBits: 53, Clamp: 3, Effect: 0.5,
		Actions: actions, Targets: map[string]int{},
		Observation: map[string]string{
			"view":      "9 rows of 9 tiles, north first: @ you, . grass, ~ water, T tree, * berries, # rock, $ ore, B bench, F fire, r rabbit, W wolf",
			"facing":    "north, south, east or west",
			"night":     "whether wolves are about",
			"inventory": "health, food, drink, energy, wood, stone, meat, pick and spear, each from 0 to 9",
		},
	}
	for _, name := range counts[:meat] {
		m.Targets[name] = full + 1
	}
	return m
}

type point struct{ x, y int }

func (p point) plus(q point) point { return point{p.x + q.x, p.y + q.y} }

func (p point) distance(q point) int { return max(p.x-q.x, q.x-p.x) + max(p.y-q.y, q.y-p.y) }

// World is one island. The zero World is ready for Reset.
type World struct {
	random   *rand.PCG
	tiles    [side][side]byte
	animals  []point
	at       point
	facing   int // an index into directions
	has      [len(counts)]int
	achieved uint
	t        int
	state    protocol.State
}

// Reset makes the island of a seed.
func (w *World) Reset(seed uint64) (protocol.State, error) {
	*w = World{random: rand.NewPCG(seed, seed*0x9e3779b97f4a7c15), at: point{side / 2, side / 2}}
	w.state.Outcomes = map[string]int{}
	w.has = [len(counts)]int{health: full, food: full, drink: full, energy: full}
	for y := 1; y < side-1; y++ {
		for x := 1; x < side-1; x++ {
			w.tiles[y][x] = grass
		}
	}
	for _, patch := range [...]struct {
		tile        byte
		count, size int
	}{{water, 9, 9}, {rock, 7, 14}, {tree, 45, 2}, {bush, 30, 1}, {ore, 8, 1}} {
		for range patch.count {
			p := w.anywhere()
			for range patch.size {
				if w.tile(p) != water {
					w.set(p, patch.tile)
				}
				p = p.plus(directions[w.roll(4)])
			}
		}
	}
	for _, d := range directions {
		w.set(w.at.plus(d), grass)
	}
	w.set(w.at, castaway)
	for range 8 {
		w.release(rabbit)
	}
	return w.observe(), nil
}

func (w *World) roll(n int) int { return int(w.random.Uint64() % uint64(n)) }

func (w *World) anywhere() point { return point{1 + w.roll(side-2), 1 + w.roll(side-2)} }

// tile is water all round the island.
func (w *World) tile(p point) byte {
	if p.x < 1 || p.y < 1 || p.x >= side-1 || p.y >= side-1 {
		return water
	}
	return w.tiles[p.y][p.x]
}

func (w *World) set(p point, tile byte) { w.tiles[p.y][p.x] = tile }

func (w *World) night() bool { return w.t%dayLength >= dusk }

func (w *World) observe() protocol.State {
	o := append(w.state.Observation[:0], `{"view":[`...)
	for y := -sight; y <= sight; y++ {
		o = append(o, '"')
		for x := -sight; x <= sight; x++ {
			o = append(o, w.tile(w.at.plus(point{x, y})))
		}
		o = append(o, `",`...)
	}
	o = append(append(o[:len(o)-1], `],"facing":"`...), actions[w.facing]...)
	o = append(strconv.AppendBool(append(o, `","night":`...), w.night()), `,"inventory":{`...)
	for i, name := range counts {
		o = append(append(append(o, '"'), name...), '"', ':', byte('0'+w.has[i]), ',')
		if i < meat {
			w.state.Outcomes[name] = w.has[i]
		}
	}
	w.state.Observation = append(o[:len(o)-1], "}}"...)
	w.state.Score, w.state.Terminal = float64(bits.OnesCount(w.achieved)), w.has[health] == 0
	return w.state
}
