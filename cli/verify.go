package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/cli/internal/home"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/internal/guard"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

func (a *app) verifyCommand() *cobra.Command {
	var transcript text
	cmd := &cobra.Command{
		Use:   "verify PROOF",
		Short: "Check a proof",
		Long: "Exit 0 only for a true proof. It recomputes the round's start from the setup and seed that\n" +
			"the proof names, and takes the verifying key from the home. It never makes keys.\n\n" +
			proofLimits + " " + transcriptLimits,
		Args: oneArgument("proof"),
		RunE: a.action(func(ctx context.Context, args []string) (report, error) {
			return a.verify(ctx, args[0], string(transcript))
		}),
	}
	cmd.Flags().Var(&transcript, "transcript", "also require that the proof is of this `file`")
	return cmd
}

type verifyReport struct {
	Game           string          `json:"game"`
	Setup          json.RawMessage `json:"setup"`
	Players        int             `json:"players"`
	Seed           uint32          `json:"seed"`
	Winner         world.Winner    `json:"winner"`
	Ticks          int             `json:"ticks"`
	Posted         []value         `json:"posted"`
	TranscriptHash terms.Hash      `json:"transcriptHash"`
	Transcript     string          `json:"transcript,omitempty"`
	Chunks         int             `json:"chunks"`
	Key            terms.Hash      `json:"key"`
	Development    bool            `json:"development"`
}

func (a *app) verify(ctx context.Context, path, transcript string) (report, error) {
	proof, err := a.readProof(ctx, path)
	if err != nil {
		return nil, err
	}
	g, err := a.game(proof.Game)
	if err != nil {
		return nil, fmt.Errorf("%s: game: %w", path, err)
	}
	var r round
	if transcript != "" {
		if r, _, err = a.playRound(ctx, transcript); err != nil {
			return nil, err
		}
	}
	h, err := a.home()
	if err != nil {
		return nil, err
	}
	key, err := a.keyOf(proof, h)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	a.progress.Begin("building the circuit and verifying")
	start, err := guard.Wait(ctx, func() (world.Machine, error) {
		if err := g.Verify(h.Keys(), proof); err != nil {
			return nil, err
		}
		return g.Game().Boot(proof.Setup, proof.Players, proof.Seed)
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if transcript != "" {
		if err := proof.Covers(g.Game(), r.transcript); err != nil {
			return nil, fmt.Errorf("%s is a true proof, but not of %s: %w", path, transcript, err)
		}
	}
	outcome := proof.Outcome
	return verifyReport{
		Game: g.Name, Setup: start.Setup(), Players: proof.Players, Seed: proof.Seed,
		Winner: outcome.Winner, Ticks: outcome.Ticks, TranscriptHash: outcome.Transcript, Transcript: transcript,
		Posted: postedValues(g.Description, deploy.Game{Description: g.Description}.Components(proof.Players, outcome.Posted)),
		Chunks: len(proof.Chunks), Key: proof.Key, Development: key.Development(),
	}, nil
}

// keyOf returns the home's copy of the key that a proof names. It spares building a circuit
// for a proof that cannot be checked here; whether the key is the circuit's is for Verify to say.
func (a *app) keyOf(proof *circuits.Proof, h home.Home) (*circuits.VerifyingKey, error) {
	if key, err := h.Keys().Find(proof.Circuit, proof.Key); err == nil {
		return key, nil
	}
	file := home.VerifyingKey(proof.Circuit)
	advice := fmt.Sprintf("If the proof was made in another home of yours, give that as --home. If it is someone else's, "+
		"and you trust their keys, copy their %s to the same place under a new folder, and give that as --home", file)

	key, path := new(circuits.VerifyingKey), filepath.Join(h.Dir, file)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the home %s has no verifying key for this proof, and new keys would not fit it.\n%s", h.Dir, advice)
	} else if err != nil {
		return nil, err
	}
	if err = key.UnmarshalBinary(data); err == nil && key.Circuit() != proof.Circuit {
		err = fmt.Errorf("%w: it was made for another circuit", circuits.ErrStaleKey)
	}
	switch {
	case errors.Is(err, circuits.ErrNewerKey):
		return nil, fmt.Errorf("%s: %w; upgrade %s", path, err, a.name)
	case err != nil:
		return nil, fmt.Errorf("%s: %w; restore it from a copy, since new keys would not fit this proof", path, err)
	case key.Hash() != proof.Key:
		return nil, fmt.Errorf("key: the proof is under %v, but the home %s has another key, %v.\n%s", proof.Key, h.Dir, key.Hash(), advice)
	}
	return key, nil
}

func (v verifyReport) writeText(w io.Writer) {
	fmt.Fprintf(w, "The proof is true. %s: %s after %s.\n\n", v.Game, verdict(v.Winner), count(v.Ticks, "tick"))
	inputs, key := "not checked: some inputs lead to this result; --transcript checks which", v.Key.String()
	if v.Transcript != "" {
		inputs = "those of " + v.Transcript
	}
	if v.Development {
		key += "\n\tof development keys: " + developmentWarning
	} else {
		key += "\n\tnot of development keys"
	}
	columns(w, "setup\t"+string(v.Setup), fmt.Sprintf("players\t%d", v.Players), fmt.Sprintf("seed\t%d", v.Seed),
		"inputs\t"+inputs, "\ttheir hash is "+v.TranscriptHash.String(), "key\t"+key)
	if len(v.Posted) > 0 {
		fmt.Fprintln(w, "\nPosted values:")
		columns(w, valueRows(v.Posted)...)
	}
}
