package survival

import (
	"encoding/json"
	"math/rand/v2"
	"slices"

	"bailiff/internal/repo/judge/protocol"
)

// Forage is a scripted agent with no memory. It sees to its needs, makes its
// tools, and predicts that each count stays as it is. It sees only what any agent sees.
func Forage(turn protocol.Turn) protocol.Move {
	var s scene
	if json.Unmarshal(turn.Observation, &s) != nil || len(s.View) != 2*sight+1 {
		return protocol.Move{Action: turn.Legal[0]} // some other world
	}
	move := protocol.Move{Action: s.choose(), Prediction: protocol.Prediction{}}
	for _, name := range counts[:meat] {
		chances := slices.Repeat([]float64{0.01}, full+1)
		chances[min(max(s.Inventory[name], 0), full)] = 0.91
		move.Prediction[name] = chances
	}
	return move
}

type scene struct {
	View      []string
	Facing    string
	Inventory map[string]int
}

func (s scene) choose() string {
	has := s.Inventory
	for _, goal := range []struct {
		wanted bool
		tile   byte
		action string
	}{
		{has["spear"] > 0, wolf, "use"},
		{has["drink"] < 6, water, "use"},
		{has["food"] < 6, bush, "use"},
		{has["energy"] < 5, castaway, "rest"},
		{has["pick"] == 0 && has["wood"] > 0, bench, "make_pick"},
		{has["spear"] == 0 && has["wood"] > 0, bench, "make_spear"},
		{has["pick"] == 0 && has["wood"] >= 4, grass, "build_bench"},
		{has["meat"] > 0, fire, "cook"},
		{has["meat"] > 0 && has["stone"] >= 2, grass, "build_fire"},
		{has["pick"] > 0, ore, "use"},
		{has["pick"] > 0 && has["stone"] < 2, rock, "use"},
		{has["spear"] > 0 && has["meat"] == 0, rabbit, "use"},
		{has["wood"] < 4, tree, "use"},
	} {
		if !goal.wanted {
			continue
		}
		if goal.tile == castaway || s.tile(s.ahead()) == goal.tile {
			return goal.action
		}
		if direction, ok := s.route(goal.tile); ok {
			return actions[direction]
		}
	}
	if s.tile(s.ahead()) == grass && rand.N(5) > 0 {
		return s.Facing
	}
	return actions[rand.N(len(directions))]
}

func (s scene) ahead() point {
	return directions[max(slices.Index(actions[:len(directions)], s.Facing), 0)]
}

// tile takes a place relative to the castaway, and is 0 out of sight.
func (s scene) tile(p point) byte {
	if x, y := p.x+sight, p.y+sight; y >= 0 && y < len(s.View) && x >= 0 && x < len(s.View[y]) {
		return s.View[y][x]
	}
	return 0
}

// route returns the first step of the shortest walk to a tile in sight.
func (s scene) route(tile byte) (direction int, ok bool) {
	first := map[point]int{}
	for queue := []point{{}}; len(queue) > 0; queue = queue[1:] {
		for i, d := range directions {
			next := queue[0].plus(d)
			if step, ok := first[queue[0]]; ok {
				i = step
			}
			if s.tile(next) == tile {
				return i, true
			}
			if _, seen := first[next]; !seen && s.tile(next) == grass {
				first[next], queue = i, append(queue, next)
			}
		}
	}
	return 0, false
}
