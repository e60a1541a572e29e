package protocol

import (
	"errors"
	"math"
	"testing"

	"bailiff/record"
)

func TestPredictionsAreCheckedAndScored(t *testing.T) {
	targets, outcomes := map[string]int{"a": 2, "b": 3}, map[string]int{"a": 0, "b": 2}
	for _, bad := range []Prediction{{"c": {1}}, {"a": {1}}, {"a": {0.5, 0.4}}, {"a": {1.5, -0.5}}, {"a": nil}} {
		if bad.Check(targets) == nil {
			t.Errorf("%v was accepted", bad)
		}
	}
	var got Losses
	for _, p := range []Prediction{{"a": {0.9, 0.1}, "b": {0.5, 0.5, 0}}, {"b": {0.1, 0.6, 0.3}}, nil} {
		if err := errors.Join(p.Check(targets), got.Score(p, targets, outcomes)); err != nil {
			t.Fatal(err)
		}
	}
	if got.Scored != 2 || got.Infinite != 1 || got.Missing != 3 || math.Abs(got.Sum-(0.105361+1.203973)) > 1e-5 {
		t.Errorf("the losses are %+v", got)
	}
	if got.Score(Prediction{"a": {1, 0}}, targets, map[string]int{"a": 2}) == nil {
		t.Error("an outcome out of range was scored")
	}
}

func TestANewerWorldIsRefused(t *testing.T) {
	m := Manifest{Protocol: Version + 1}
	if _, ok := errors.AsType[*record.NewerError](m.Complete()); !ok {
		t.Errorf("got %v", m.Complete())
	}
}

func FuzzReply(f *testing.F) {
	for _, line := range []string{`{"id":1,"result":{"action":"a","prediction":{"a":[1,0]}}}`, `{"id":1,"result":null}`, `{"id":2}`, `{"id":1,"error":{}}`, `[]`, ``} {
		f.Add([]byte(line))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		var move Move
		if err := decodeReply(line, 1, &move); err != nil && !errors.Is(err, ErrInvalid) {
			t.Fatalf("a bad line must be an invalid reply, not %v", err)
		}
		var losses Losses
		targets := map[string]int{"a": 2, "none": 0}
		if move.Prediction.Check(targets) == nil {
			if err := losses.Score(move.Prediction, targets, map[string]int{"a": 0}); err != nil || !(losses.Sum >= 0) || math.IsInf(losses.Sum, 0) {
				t.Fatalf("a checked prediction scored %+v, %v", losses, err)
			}
		}
	})
}
