package io.belfry.faults.trial;

import java.util.List;

/** Ends a trial because one of Belfry's guarantees did not hold. It carries a sentence for each finding. */
final class BrokenPromise extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final List<String> sentences;

    BrokenPromise(List<String> sentences) {
        super(sentences.get(0), null, false, false);
        this.sentences = sentences;
    }

    BrokenPromise(String sentence) {
        this(List.of(sentence));
    }

    List<String> sentences() {
        return sentences;
    }
}
