package io.belfry.model.internal;

import io.belfry.api.admin.ProblemSource;
import java.util.List;

/** Remembers, for health, that a part's newest settings were refused. Safe for any thread. */
public final class SettingsRefusal implements ProblemSource {
    private final String pid;
    private volatile List<String> problems = List.of();

    public SettingsRefusal(String pid) {
        this.pid = pid;
    }

    public void accept() {
        problems = List.of();
    }

    /** Returns the line for the log. */
    public String refuse(IllegalArgumentException faults) {
        String line = SettingsFile.refusal(pid, faults);
        problems = List.of(line);
        return line;
    }

    @Override
    public List<String> problems() {
        return problems;
    }
}
