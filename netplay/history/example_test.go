package history_test

import (
	"fmt"

	"github.com/tickproof/tickproof/netplay/history"
)

// The game adds up its inputs. It runs ahead of a player, and rolls back when a guess proves wrong.
func Example() {
	total := 0
	h := must(history.New(history.Options[int]{Equal: equal, Predict: repeat, Lead: 8}))
	remote := must(h.Add(0, 0))
	snapshots := must(history.NewSnapshots(history.SnapshotOptions[int]{
		Save: func(slot *int) error { *slot = total; return nil },
		Load: func(slot *int) error { total = *slot; return nil },
	}))
	simulate := func(from, to int) {
		for frame := from; frame < to && h.Predict(frame+1); frame++ {
			check(snapshots.Save(frame))
			inputs, _ := h.Read(nil, frame, history.Predicted)
			total += inputs[0].Value
		}
	}

	remote.Put(0, 1)
	simulate(0, 4)
	fmt.Println("predicted:", total)

	fmt.Println(remote.Put(1, 1), remote.Put(2, 10))
	if frame, ok := h.TakeDirty(); ok && frame < 4 {
		h.Discard(frame)
		check(snapshots.Load(frame))
		simulate(frame, 4)
		fmt.Println("replayed from frame", frame, "to", total)
	}
	// Output:
	// predicted: 4
	// duplicate corrected
	// replayed from frame 2 to 22
}

func ExampleHistory_Read() {
	h := must(history.New(history.Options[int]{Equal: equal}))
	first, second := must(h.Add(1, 0)), must(h.Add(2, 0))
	first.Put(0, 5)
	fmt.Println(h.Read(nil, 0, history.Confirmed))
	fmt.Println("waiting for", h.Blockers(nil, 0, history.Confirmed))
	second.Put(0, 6)
	fmt.Println(h.Read(nil, 0, history.Confirmed))
	// Output:
	// [] false
	// waiting for [2]
	// [{1 5 confirmed} {2 6 confirmed}] true
}

func ExampleTrack_Retract() {
	h := must(history.New(history.Options[int]{Equal: equal}))
	player := must(h.Add(0, 0))
	player.Put(0, 5)

	const refereeHas = 6
	fmt.Println(player.Put(0, refereeHas))
	check(player.Retract(0))
	fmt.Println(player.Put(0, refereeHas))
	fmt.Println(h.TakeDirty())
	// Output:
	// conflict
	// added
	// 0 true
}

func ExampleHistory_Batch() {
	ours, theirs := must(history.New(history.Options[int]{Equal: equal})), must(history.New(history.Options[int]{Equal: equal}))
	player := must(ours.Add(0, 0))
	must(theirs.Add(0, 0))
	for frame := range 5 {
		player.Put(frame, 10*frame)
	}

	var peer history.Progress
	for peer.OwesFrames(5) {
		origin := peer.Next(1)
		entries, through, err := ours.Batch(nil, history.Request{Origin: origin, Limit: 5, Budget: 3})
		check(err)
		peer.Done(must(peer.Begin(through, 0)))

		receipt := must(theirs.Receive(origin, entries, 60))
		fmt.Println(origin, entries, peer.Acknowledge(receipt.Frontier, 5), "to", peer.Acked())
	}
	// Output:
	// 0 [{0 0 0} {0 1 10} {0 2 20}] advanced to 3
	// 2 [{0 0 20} {0 1 30} {0 2 40}] advanced to 5
}
