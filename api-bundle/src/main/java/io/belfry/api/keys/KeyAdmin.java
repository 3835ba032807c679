package io.belfry.api.keys;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Makes a cluster's keys in a folder, and says which this member uses, as an OSGi service. Safe for any thread.
 *
 * <p>The methods that write take about a second for each member, and return the members' folders that they wrote, which
 * the operator copies to the nodes. Only their owner can read the files. A member is given as {@code name}, for the host
 * that the settings list, or as {@code name=host,host}; hosts matter only to HTTPS clients. A wrong argument is an
 * {@link IllegalArgumentException}.
 */
@ProviderType
public interface KeyAdmin {
    /** Nothing if no keys are set, or if they cannot be used, in which case the broker's problems say why. */
    Optional<KeysView> inUse();

    /**
     * Makes an authority and the members' keys, in a folder that is missing or empty.
     *
     * @param members none for those that the settings list
     * @param days how long the keys last
     */
    List<Path> create(Path folder, String clusterName, List<String> members, int days)
            throws IOException, InterruptedException;

    /** Makes keys for members that have none in the folder. They end when the others' do. */
    List<Path> add(Path folder, List<String> members) throws IOException, InterruptedException;

    /**
     * Takes the next step of a rotation, or the last one again, which completes it if it was interrupted.
     *
     * @param days how long the new keys last, for {@link RotationStep#TRUST}
     */
    List<Path> rotate(Path folder, RotationStep step, int days) throws IOException, InterruptedException;

    /** This member's {@code cluster.name}. */
    String clusterName();
}
