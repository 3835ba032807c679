package io.belfry.itests.container;

import static org.ops4j.pax.exam.CoreOptions.bundle;
import static org.ops4j.pax.exam.CoreOptions.vmOption;
import static org.ops4j.pax.exam.CoreOptions.vmOptions;
import static org.ops4j.pax.exam.karaf.options.KarafDistributionOption.configureConsole;
import static org.ops4j.pax.exam.karaf.options.KarafDistributionOption.editConfigurationFilePut;
import static org.ops4j.pax.exam.karaf.options.KarafDistributionOption.karafDistributionConfiguration;
import static org.ops4j.pax.exam.karaf.options.KarafDistributionOption.keepRuntimeFolder;
import static org.ops4j.pax.exam.karaf.options.KarafDistributionOption.logLevel;

import io.belfry.testkit.internal.contract.ServerPorts;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import org.assertj.core.api.Assertions;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.karaf.options.LogLevelOption.LogLevel;

/** Apache's own distribution, cut off from the network and from the user's Maven repository. */
final class StockKaraf {
    static final String HTTP_PORT = "org.ops4j.pax.web.org.osgi.service.http.port";

    private static final String MAVEN = "etc/org.ops4j.pax.url.mvn.cfg";
    private static final String SHELL = "etc/org.apache.karaf.shell.cfg";

    private StockKaraf() {}

    static Option[] options() throws IOException, URISyntaxException, ClassNotFoundException {
        LoopbackRmi.premain("");
        String version = System.getProperty("karaf.version");
        Path repository = Path.of(System.getProperty("exam.repository"));
        Path target = repository.getParent();
        Path archive =
                repository.resolve("org/apache/karaf/apache-karaf/%1$s/apache-karaf-%1$s.tar.gz".formatted(version));
        return new Option[] {
            karafDistributionConfiguration(archive.toUri().toString(), "Apache Karaf", version)
                    .unpackDirectory(new File(target.toFile(), "stock karaf"))
                    .useDeployFolder(false),
            keepRuntimeFolder(),
            logLevel(LogLevel.INFO),
            configureConsole().ignoreLocalConsole().ignoreRemoteShell(),
            editConfigurationFilePut(SHELL, "sshHost", "127.0.0.1"),
            editConfigurationFilePut(SHELL, "sshPort", "0"),
            editConfigurationFilePut(
                    MAVEN, "org.ops4j.pax.url.mvn.repositories", repository.toUri() + "@id=exam@checksum=ignore"),
            editConfigurationFilePut(MAVEN, "org.ops4j.pax.url.mvn.localRepository", "${karaf.data}/repository"),
            bundleOf(Assertions.class),
            bundleOf(Class.forName("net.bytebuddy.ByteBuddy")),
            vmOption("-Dbelfry.kar="
                    + Path.of(System.getProperty("belfry.kar")).toRealPath().toUri()),
            // Overrides the one key, and makes no settings where there are none.
            vmOption("-D" + HTTP_PORT + "=" + ServerPorts.freePort()),
            vmOption("-javaagent:" + LoopbackRmi.writeAgent(target.resolve("loopback-rmi.jar"))),
            // Pax Exam starts the JVM itself, without what bin/karaf would give it.
            vmOptions(
                    "-Xmx512m",
                    "-XX:TieredStopAtLevel=1",
                    "--add-reads=java.xml=java.logging",
                    "--add-exports=java.base/org.apache.karaf.specs.locator=java.xml,ALL-UNNAMED",
                    "--patch-module=java.base=lib/endorsed/org.apache.karaf.specs.locator-" + version + ".jar",
                    "--patch-module=java.xml=lib/endorsed/org.apache.karaf.specs.java.xml-" + version + ".jar",
                    "--add-opens=java.base/java.security=ALL-UNNAMED",
                    "--add-opens=java.base/java.net=ALL-UNNAMED",
                    "--add-opens=java.base/java.lang=ALL-UNNAMED",
                    "--add-opens=java.base/java.util=ALL-UNNAMED",
                    "--add-opens=java.naming/javax.naming.spi=ALL-UNNAMED",
                    "--add-opens=java.rmi/sun.rmi.transport.tcp=ALL-UNNAMED",
                    "--add-exports=java.base/sun.net.www.protocol.file=ALL-UNNAMED",
                    "--add-exports=java.base/sun.net.www.protocol.jar=ALL-UNNAMED",
                    "--add-exports=jdk.naming.rmi/com.sun.jndi.url.rmi=ALL-UNNAMED",
                    "--add-exports=java.rmi/sun.rmi.registry=ALL-UNNAMED",
                    "-classpath",
                    "lib/jdk9plus/*" + File.pathSeparator + "lib/boot/*")
        };
    }

    private static Option bundleOf(Class<?> type) throws URISyntaxException {
        return bundle(
                type.getProtectionDomain().getCodeSource().getLocation().toURI().toString());
    }
}
