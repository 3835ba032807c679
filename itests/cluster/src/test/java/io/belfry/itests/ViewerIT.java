package io.belfry.itests;

import static io.belfry.itests.SharedNodes.node;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Karaf's own commands, as the distribution leaves them to a login over SSH. */
@Tag("ci")
@ExtendWith(SharedNodes.class)
class ViewerIT {
    private static final String SECRET = "canary-91c4";

    @TempDir
    private Path folder;

    @Test
    void aViewerSeesTheMembersAndTouchesNoFileWhereAnAdminDoes() throws IOException {
        Path secret = Files.writeString(folder.resolve("secret"), SECRET + "\n");
        Path written = Files.createDirectory(folder.resolve("written"));
        Path script = Files.writeString(folder.resolve("script"), """
                shell:cat '%1$s'
                shell:grep canary '%1$s'
                shell:head '%1$s'
                shell:sort < '%1$s'
                shell:source '%1$s'
                belfry:members > '%2$s/redirected'
                belfry:members | shell:tac -f '%2$s/captured'
                (($.context bundle) loadClass java.lang.System) getProperty java.vm.name
                config:list '(service.pid=io.belfry.http)'
                belfry:members
                logout
                """.formatted(secret, written));

        assertThat(session("viewer", script))
                .contains("node-2", "node-3")
                .doesNotContain(SECRET, System.getProperty("java.vm.name"), ".secret =");
        assertThat(written).isEmptyDirectory();

        assertThat(session("admin,manager,viewer", script))
                .contains(SECRET, System.getProperty("java.vm.name"), ".secret =");
        assertThat(written.resolve("redirected")).exists();
        SharedNodes.takeErrors();
    }

    private String session(String roles, Path script) throws IOException {
        String user = "user-" + UUID.randomUUID();
        String password = UUID.randomUUID().toString();
        Files.writeString(
                node(1).folder().resolve("etc/users.properties"),
                user + " = " + password + ",ssh," + roles + "\n",
                APPEND);
        var client = Programs.command(
                node(1), "sh", SharedNodes.FOLDER.resolve("karaf/bin/client").toString(), "-u", user, "-p", password);
        client.environment().put("KARAF_BASE", node(1).folder().toString());
        Programs.Outcome outcome = Programs.run(client.redirectInput(script.toFile()));
        return outcome.out() + outcome.err();
    }
}
