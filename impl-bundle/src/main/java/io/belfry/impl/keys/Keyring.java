package io.belfry.impl.keys;

import io.belfry.api.admin.Counter;
import io.belfry.api.keys.KeysView;
import io.belfry.impl.settings.Settings;
import io.belfry.runtime.internal.Facilities;
import io.belfry.runtime.internal.RateLimitedLog;
import io.belfry.runtime.internal.SerialTask;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This member's keys, reloaded when their file changes and checked for expiry. If the file is unusable, the last good keys stay in force
 * until they expire, so that a half-copied file or a mistake does not cut the member off. Safe for any thread.
 */
public final class Keyring {
    private static final Logger LOG = LoggerFactory.getLogger(Keyring.class);
    private static final Duration NOTICE = Duration.ofDays(30);
    private static final long REFUSAL_SHOWN_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final Facilities facilities;
    private final SerialTask reviewing;

    /** When each refusal message last applied. There are at most two for each listed member, and two for all others together. */
    private final Map<String, Long> refusals = new ConcurrentHashMap<>();

    private volatile Settings settings = Settings.DEFAULTS;
    private volatile Protection protection = new Protection.Plain();
    private volatile List<String> problems = List.of();

    /** Makes one that runs {@code onChange} after the {@link #protection} has changed. */
    public Keyring(Facilities facilities, Runnable onChange) {
        this.facilities = facilities;
        this.reviewing = new SerialTask(facilities.platform().listeners(), () -> {
            if (review()) {
                onChange.run();
            }
        });
    }

    /** Reads the keys that these settings name before it returns. The caller acts on any change. */
    public synchronized void follow(Settings next) {
        settings = next;
        review();
    }

    /** Checks the key file and the certificate's expiry in the background. */
    public void tick() {
        if (settings.keys().isPresent()) {
            reviewing.signal();
        }
    }

    public Protection protection() {
        return protection;
    }

    public List<String> problems() {
        return problems;
    }

    Optional<KeysView> view() {
        return protection instanceof Protection.Keyed keyed
                ? Optional.of(keyed.keys().view())
                : Optional.empty();
    }

    Settings settings() {
        return settings;
    }

    private synchronized boolean review() {
        Protection before = protection;
        List<String> found = new ArrayList<>();
        protection = settings.keys()
                .map(folder -> examine(folder.resolve(MemberKeys.FILE), found))
                .orElseGet(Protection.Plain::new);
        long now = facilities.platform().nanoTime();
        refusals.values().removeIf(time -> now - time > REFUSAL_SHOWN_NANOS);
        refusals.keySet().stream().sorted().forEach(found::add);
        found.stream()
                .filter(problem -> !problems.contains(problem))
                .map(RateLimitedLog::oneLine)
                .forEach(protection instanceof Protection.Broken ? LOG::error : LOG::warn);
        problems = List.copyOf(found);
        if (!protection.equals(before)) {
            view().ifPresent(keys -> LOG.info("This member uses keys of {}, until {}.", keys.signer(), keys.ends()));
        }
        return !protection.equals(before);
    }

    private Protection examine(Path file, List<String> found) {
        CertificateSubject self = new CertificateSubject(settings.memberName(), settings.clusterName());
        Instant now = Instant.ofEpochMilli(facilities.platform().currentTimeMillis());
        MemberKeys held = protection instanceof Protection.Keyed keyed ? keyed.keys() : null;
        MemberKeys keys;
        try {
            String text = KeyFile.textOf(file);
            keys = held != null && held.isReadingOf(file, text) ? held : new MemberKeys(file, text, this::refused);
            Optional<String> unfit = keys.whyUnfit(self, now);
            if (unfit.isPresent()) {
                throw new IOException(unfit.get());
            }
        } catch (IOException e) {
            String fault = "The keys in " + file + " cannot be used: " + e.getMessage()
                    + ". Put this member's own, valid keys there, or correct the setting keys. ";
            if (held == null || held.whyUnfit(self, now).isPresent()) {
                String why = fault + "Until then it talks to no other member.";
                found.add(why);
                return new Protection.Broken(why);
            }
            found.add(fault + "It goes on with those that it read before, which a restart would lose.");
            keys = held;
        }
        if (now.plus(NOTICE).isAfter(keys.ends())) {
            found.add("This member's certificate ends at " + keys.ends()
                    + ", and it leaves the cluster then. Replace the keys with belfry:keys-rotate.");
        }
        if (isReadableByAll(file)) {
            found.add("Every user of this machine may read " + file + ". Change its mode to 600.");
        }
        return new Protection.Keyed(keys);
    }

    private static boolean isReadableByAll(Path file) {
        try {
            return Files.getPosixFilePermissions(file).contains(PosixFilePermission.OTHERS_READ);
        } catch (IOException | UnsupportedOperationException e) {
            return false;
        }
    }

    private void refused(PeerTrustManager.Refusal refusal) {
        facilities.counters().increment(Counter.CERTIFICATES_REFUSED);
        boolean listed =
                settings.members().stream().anyMatch(member -> member.name().equals(refusal.claimed()));
        String sentence = (listed ? "A node that calls itself " + refusal.claimed() : "A node that is not listed")
                + (refusal.untimely()
                        ? " is refused: its certificate has ended or not begun. Check its keys, and both clocks."
                        : " is refused: its keys are not this cluster's. Compare belfry:keys on both.");
        if (refusals.put(sentence, facilities.platform().nanoTime()) == null) {
            tick();
        }
    }
}
