package io.belfry.web.internal;

import java.io.IOException;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.service.cm.Configuration;
import org.osgi.service.cm.ConfigurationAdmin;

/** Gives the rule that Karaf's ACL file now has for one of Belfry's commands. */
public record CommandRules(ConfigurationAdmin configurations) implements Function<String, Optional<String>> {
    private static final String FILE = "(service.pid=org.apache.karaf.command.acl.belfry)";

    /** Lists the rules instead of getting them, which would bind them to this bundle. */
    @Override
    public Optional<String> apply(String command) {
        try {
            return Stream.ofNullable(configurations.listConfigurations(FILE))
                    .flatMap(Stream::of)
                    .map(Configuration::getProperties)
                    .flatMap(rules -> Stream.ofNullable(rules == null ? null : rules.get(command)))
                    .map(Object::toString)
                    .findFirst();
        } catch (IOException | InvalidSyntaxException e) {
            throw new IllegalStateException("The roles of Belfry's commands cannot be read.", e);
        }
    }
}
