package io.belfry.itests.container;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Dictionary;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.MBeanOperationInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Option;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleReference;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.service.cm.Configuration;
import org.osgi.service.cm.ConfigurationAdmin;

/**
 * Finds every command, MBean and HTTP route of some bundles, and tries each as a viewer. It names none of them, so a new
 * one is walked too.
 */
final class AccessWalk {
    /** In each payload, value and secret that the container holds during the walk. */
    static final String CANARY = "canary-7f3a";

    /** The name of a topic, and the type of the events that it is bound to. */
    static final String TOPIC = "walked";

    private static final String COMMAND_RULES = "org.apache.karaf.command.acl.";

    /** AWS's protocols answer another kind of login with 400. */
    private static final String TURNED_AWAY = "(?s)40[1345] .*|400 .*The Authorization header must be AWS4.*";

    /** All that a route may tell a stranger. */
    private static final String PROBED = "(200|503 not) (live|ready)\\n";

    private final BundleContext context;
    private final List<Bundle> bundles;
    private final ConsoleSession admin;
    private final ConsoleSession viewer;
    private final Path folder;
    private String last;

    /** What was tried. */
    final Set<String> walked = new TreeSet<>();

    /** What has no rule, or lets a viewer do what it should not. */
    final Set<String> faults = new TreeSet<>();

    AccessWalk(BundleContext context, Predicate<Bundle> chosen) throws IOException {
        this.context = context;
        bundles = Stream.of(context.getBundles()).filter(chosen).toList();
        admin = new ConsoleSession(context, "admin", "manager", "viewer");
        viewer = new ConsoleSession(context, "viewer");
        folder = Files.createTempDirectory(Path.of(System.getProperty("karaf.data")), "walk");
    }

    AccessWalk commands() throws Exception {
        Map<String, Class<?>> commands = new TreeMap<>();
        for (Bundle bundle : bundles) {
            for (Class<?> type : classesWithCommands(bundle)) {
                Command command = type.getAnnotation(Command.class);
                commands.put(command.scope() + ":" + command.name(), type);
            }
        }
        for (ServiceReference<?> service : services("osgi.command.function")) {
            valuesOf(service, "osgi.command.function")
                    .forEach(
                            name -> commands.put(service.getProperty("osgi.command.scope") + ":" + name, Object.class));
        }
        Set<String> offered = viewer.commands();
        Set<String> present = admin.commands();
        List<String> closed = new ArrayList<>();
        for (var command : commands.entrySet()) {
            String name = command.getKey();
            String[] scoped = name.split(":", 2);
            walked.add(name);
            Optional<String> roles = ruleFor(COMMAND_RULES + scoped[0], scoped[1]);
            if (roles.isEmpty()) {
                faults.add(name + " has no rule");
            } else if (!present.contains(name)) {
                faults.add(name + " is not running, so it cannot be tried");
            } else if (admitsViewers(roles.get())) {
                tryEveryWay(name, command.getValue());
            } else {
                closed.add(name);
            }
        }
        List<String> answers =
                viewer.tryEach(closed.stream().map(name -> name + " --help").toList());
        for (int i = 0; i < closed.size(); i++) {
            // What is not offered has no completer either.
            if (offered.contains(closed.get(i))
                    || !answers.get(i).matches("(?s)Command not found.*|Insufficient credentials.*")) {
                faults.add(closed.get(i) + " ignores its rule");
            }
        }
        return this;
    }

    /**
     * Karaf's general rules give a viewer whatever starts with get, is or list. They do for an attribute, which can be read
     * here, and for the libraries inside a bundle while they keep viewers out, but not for Belfry's own operations.
     */
    AccessWalk mbeans() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (ObjectName name : server.queryNames(null, null)) {
            if (!name.getDomain().contains("belfry")
                    && !(server.getClassLoaderFor(name) instanceof BundleReference owner
                            && bundles.contains(owner.getBundle()))) {
                continue;
            }
            MBeanInfo info = server.getMBeanInfo(name);
            for (MBeanOperationInfo operation : info.getOperations()) {
                if (isOpen(name, operation.getName())) {
                    faults.add(name + " " + operation.getName() + " is open to viewers");
                }
            }
            for (MBeanAttributeInfo attribute : info.getAttributes()) {
                if (attribute.isWritable() && isOpen(name, "set" + attribute.getName())) {
                    faults.add(name + " set" + attribute.getName() + " is open to viewers");
                }
                String getter = (attribute.isIs() ? "is" : "get") + attribute.getName();
                walked.add(name + " " + getter);
                if (attribute.isReadable()
                        && admitsViewers(ruleFor(name, getter).orElse("viewer"))) {
                    look(
                            name + " " + getter,
                            Arrays.deepToString(new Object[] {server.getAttribute(name, attribute.getName())}));
                }
            }
        }
        return this;
    }

    /** Takes the header with a viewer's login. */
    AccessWalk routes(Web web, String login) throws Exception {
        for (String kind : List.of("servlet", "filter", "resource")) {
            String key = "osgi.http.whiteboard." + kind + ".pattern";
            for (ServiceReference<?> service : services(key)) {
                for (String pattern : valuesOf(service, key)) {
                    for (String method : List.of("GET", "POST", "PUT", "PATCH", "DELETE")) {
                        String path = pattern.replace("*", TOPIC);
                        for (String query : List.of("", "?type=" + TOPIC, "?notification")) {
                            tryRoute(
                                    method + " " + path,
                                    login,
                                    headers -> web.call(
                                            method,
                                            path + query,
                                            headers + "Content-Type: application/json\r\n",
                                            "{}"));
                        }
                    }
                }
            }
        }
        for (Bundle bundle : bundles) {
            if (bundle.getEntry("io/belfry/http/actions/Action.class") != null) {
                actions(bundle, web, login);
            }
        }
        return this;
    }

    /** The AWS actions share one route, and each class of them has a table. */
    private void actions(Bundle bundle, Web web, String login) throws Exception {
        for (Class<?> type : classesIn(bundle, "io.belfry.http.actions")) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getGenericType().getTypeName().matches("java.util.Map<java.lang.String, .*\\.Action<.*")) {
                    field.setAccessible(true);
                    var table = (Map<?, ?>) field.get(type.getConstructors()[0].newInstance((Object) null));
                    for (var action : table.entrySet()) {
                        String form = "Action=" + action.getKey() + "&QueueUrl=" + TOPIC
                                + "&Message=m&TopicArn=arn:aws:sns:r:0:" + TOPIC;
                        tryRoute("action " + action.getKey(), login, headers -> web.call("POST", "/", headers, form));
                    }
                }
            }
        }
    }

    private interface Route {
        String call(String headers) throws IOException;
    }

    private void tryRoute(String name, String login, Route route) throws Exception {
        walked.add(name);
        String toStranger = route.call("");
        if (!toStranger.matches(TURNED_AWAY) && !(name.startsWith("GET ") && toStranger.matches(PROBED))) {
            faults.add(name + " needs no login");
        }
        String answer = route.call(login);
        if (!answer.matches(TURNED_AWAY)) {
            if (!name.startsWith("GET ")) {
                faults.add(name + " is open to viewers");
            }
            watch(name, () -> route.call(login));
        }
    }

    /** With each of its flags, and with arguments that would do for the commands that a viewer must not have. */
    private void tryEveryWay(String name, Class<?> type) throws Exception {
        String file = "'" + folder.resolve("file") + "'";
        List<String> options = new ArrayList<>(List.of(""));
        for (Class<?> at = type; at != null; at = at.getSuperclass()) {
            for (Field field : at.getDeclaredFields()) {
                Option option = field.getAnnotation(Option.class);
                if (option != null) {
                    options.add(option.name() + (field.getType() == boolean.class ? "" : " " + file));
                }
            }
        }
        List<String> lines = options.stream()
                .flatMap(option -> Stream.of("", TOPIC, TOPIC + " '{}'", "config /", "config /walk '1'", file)
                        .map(arguments -> name + " " + option + " " + arguments))
                .toList();
        watch(name, () -> viewer.tryEach(lines).toString());
    }

    private void watch(String name, Callable<String> attempt) throws Exception {
        String before = last == null ? state() : last;
        var task = new FutureTask<>(attempt);
        new Thread(task).start();
        try {
            look(name, task.get(60, TimeUnit.SECONDS));
        } finally {
            task.cancel(true);
        }
        last = state();
        if (!last.equals(before)) {
            faults.add(name + " changes something");
        }
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                faults.add(name + " writes a file");
                Files.delete(file);
            }
        }
    }

    private void look(String name, String shown) {
        if (shown.contains(CANARY)) {
            faults.add(name + " shows a payload or a secret");
        }
    }

    private String state() throws Exception {
        String all = admin.run(
                "belfry:stats --json; belfry:subscriptions --json; belfry:topics --json; belfry:buckets --json;"
                        + " belfry:shards --json");
        return Pattern.compile("\"(published|id|name|visible|leased|revision)\":[^,]*")
                .matcher(all)
                .results()
                .map(MatchResult::group)
                .collect(Collectors.joining());
    }

    private boolean isOpen(ObjectName name, String operation) throws Exception {
        walked.add(name + " " + operation);
        Optional<String> roles = ruleFor(name, operation);
        if (roles.isEmpty()
                && !ManagementFactory.getPlatformMBeanServer()
                        .getMBeanInfo(name)
                        .getClassName()
                        .startsWith("io.belfry.")) {
            roles = ruleFor("jmx.acl", operation);
        }
        if (roles.isEmpty()) {
            faults.add(name + " " + operation + " has no rule");
        }
        return roles.filter(AccessWalk::admitsViewers).isPresent();
    }

    private Optional<String> ruleFor(ObjectName name, String operation) throws Exception {
        Optional<String> ofType = ruleFor("jmx.acl." + name.getDomain() + "." + name.getKeyProperty("type"), operation);
        return ofType.isPresent() ? ofType : ruleFor("jmx.acl." + name.getDomain(), operation);
    }

    /** The rule by name, or else the longest wildcard. */
    private Optional<String> ruleFor(String pid, String name) throws Exception {
        Configuration[] found = context.getService(context.getServiceReference(ConfigurationAdmin.class))
                .listConfigurations("(service.pid=" + pid + ")");
        if (found == null) {
            return Optional.empty();
        }
        Dictionary<String, Object> rules = found[0].getProperties();
        return Stream.concat(
                        Stream.of(name),
                        IntStream.rangeClosed(0, name.length())
                                .mapToObj(cut -> name.substring(0, name.length() - cut) + "*"))
                .flatMap(key -> Stream.ofNullable(rules.get(key)))
                .map(Object::toString)
                .findFirst();
    }

    private static boolean admitsViewers(String roles) {
        return Stream.of(roles.split(",")).map(String::strip).anyMatch(Set.of("viewer", "*")::contains);
    }

    private List<ServiceReference<?>> services(String property) {
        return bundles.stream()
                .flatMap(bundle -> Stream.ofNullable(bundle.getRegisteredServices()))
                .<ServiceReference<?>>flatMap(Stream::of)
                .filter(service -> service.getProperty(property) != null)
                .toList();
    }

    private static List<String> valuesOf(ServiceReference<?> service, String property) {
        Object value = service.getProperty(property);
        return value instanceof String[] several ? List.of(several) : List.of(value.toString());
    }

    private static List<Class<?>> classesWithCommands(Bundle bundle) throws ClassNotFoundException {
        return bundle.getHeaders().get("Karaf-Commands") == null
                ? List.of()
                : classesIn(bundle, "io.belfry").stream()
                        .filter(type -> type.isAnnotationPresent(Command.class))
                        .toList();
    }

    private static List<Class<?>> classesIn(Bundle bundle, String pack) throws ClassNotFoundException {
        List<Class<?>> classes = new ArrayList<>();
        for (String file : bundle.adapt(BundleWiring.class)
                .listResources(
                        pack.replace('.', '/'),
                        "*.class",
                        BundleWiring.LISTRESOURCES_RECURSE | BundleWiring.LISTRESOURCES_LOCAL)) {
            classes.add(bundle.loadClass(file.replaceFirst("\\.class$", "").replace('/', '.')));
        }
        return classes;
    }
}
