package torture

// AComponentWhoseNameIsLongerThanAnyLineCanHoldTwice has a comment that goes on for longer than a line of Cairo does, and has
// letters such as Ω.
//
//	an example
//	of two lines
type AComponentWhoseNameIsLongerThanAnyLineCanHoldTwice struct {
	TheFirstOfSeveralVeryLongFieldNames, TheSecondOfSeveralVeryLongFieldNames int32
	Type, Ω                                                                   bool
	Inside                                                                    struct {
		AnotherLevelWithALongNameOfItsOwn struct{ AndTheValueAtTheEndOfTheLongWay int64 }
	}
}

// Span is named as one of Cairo's own types is.
type Span struct{ Box, Option uint8 }

// System is too, and is empty.
type System struct{}

func aHelperWhoseNameTakesUpMuchOfALine(theFirstParameterOfTheHelper, theSecondParameterOfTheHelper, theThirdParameterOfTheHelper int32) (int32, int32, int32) {
	if theFirstParameterOfTheHelper > theSecondParameterOfTheHelper {
		return 0, 0, 0
	}
	return theFirstParameterOfTheHelper + 1, theSecondParameterOfTheHelper * theThirdParameterOfTheHelper, theThirdParameterOfTheHelper
}

// Wordy has lines that must be broken in every way, and names that Cairo cannot take.
func Wordy(theComponentThatThisSystemWrites *AComponentWhoseNameIsLongerThanAnyLineCanHoldTwice, self Span, ref *System, core uint8) {
	theFirstResultOfTheHelperAbove, theSecondResultOfTheHelperAbove, theThirdResultOfTheHelperAbove := aHelperWhoseNameTakesUpMuchOfALine(
		theComponentThatThisSystemWrites.TheFirstOfSeveralVeryLongFieldNames, theComponentThatThisSystemWrites.TheSecondOfSeveralVeryLongFieldNames, 3)
	primes := [40]int64{
		2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97, 101, 103, 107, 109, 113, 127, 131,
		int64(theFirstResultOfTheHelperAbove), int64(theSecondResultOfTheHelperAbove), int64(theThirdResultOfTheHelperAbove),
	}
	var blanks [2]AComponentWhoseNameIsLongerThanAnyLineCanHoldTwice
	for theIndexOfThisTurnOfTheLoopBelow := range min(theFirstResultOfTheHelperAbove, theSecondResultOfTheHelperAbove, theThirdResultOfTheHelperAbove) {
		if theComponentThatThisSystemWrites.Type && !theComponentThatThisSystemWrites.Ω || theIndexOfThisTurnOfTheLoopBelow > 1 &&
			(theFirstResultOfTheHelperAbove < theSecondResultOfTheHelperAbove || theSecondResultOfTheHelperAbove < theThirdResultOfTheHelperAbove || self.Box > 9) {
			theComponentThatThisSystemWrites.Inside.AnotherLevelWithALongNameOfItsOwn.AndTheValueAtTheEndOfTheLongWay += primes[core%40]
		} else if theComponentThatThisSystemWrites.Inside.AnotherLevelWithALongNameOfItsOwn.AndTheValueAtTheEndOfTheLongWay > primes[self.Option%40] {
			*theComponentThatThisSystemWrites, *ref = blanks[core%2], System{}
		}
	}
}
