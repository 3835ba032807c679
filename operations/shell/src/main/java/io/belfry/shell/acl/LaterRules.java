package io.belfry.shell.acl;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Dictionary;
import java.util.List;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.service.cm.Configuration;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Adds the rules that an ACL file from an earlier release lacks. An upgrade leaves the ACL file as it was, and Karaf
 * lets any login run a command that has no rule. The feature cannot append them, since that races with File Install.
 */
@Component(
        service = {},
        immediate = true)
public final class LaterRules {
    private static final Logger LOG = LoggerFactory.getLogger(LaterRules.class);
    private static final String PID = "org.apache.karaf.command.acl.belfry";
    private static final List<String> FOR_VIEWERS =
            List.of("topics", "consumers", "buckets", "keys", "mdsal", "health", "versions", "owners");
    private static final List<String> FOR_ADMINS = List.of(
            "topic-create",
            "topic-bind",
            "topic-unbind",
            "topic-delete",
            "topic-peek",
            "topic-purge",
            "consumer-create",
            "consumer-seek",
            "consumer-delete",
            "bucket-name",
            "bucket-forget",
            "bucket-bind",
            "bucket-unbind",
            "keys-create",
            "keys-add",
            "keys-rotate",
            "claim",
            "release",
            "claims",
            "shard-create",
            "shard-delete",
            "shard-move",
            "shard-drain");

    @Activate
    public LaterRules(@Reference ConfigurationAdmin admin) throws IOException, InvalidSyntaxException {
        Configuration[] found = admin.listConfigurations("(service.pid=" + PID + ")");
        if (found == null) {
            return;
        }
        Dictionary<String, Object> rules = found[0].getProperties();
        List<String> added = new ArrayList<>(addMissing(rules, FOR_VIEWERS, "viewer"));
        added.addAll(addMissing(rules, FOR_ADMINS, "admin"));
        if (!added.isEmpty()) {
            found[0].update(rules);
            LOG.info("{} had no rule for {}, which now have the usual ones.", PID, added);
        }
    }

    private static List<String> addMissing(Dictionary<String, Object> rules, List<String> commands, String role) {
        List<String> names = Collections.list(rules.keys());
        List<String> missing = commands.stream()
                .filter(command -> names.stream().noneMatch(name -> covers(name, command)))
                .toList();
        missing.forEach(command -> rules.put(command, role));
        return missing;
    }

    /** An operator's wildcard, such as {@code * = admin}, is a rule too, and one by name would override it. */
    private static boolean covers(String rule, String command) {
        return rule.equals(command) || (rule.endsWith("*") && command.startsWith(rule.substring(0, rule.length() - 1)));
    }
}
