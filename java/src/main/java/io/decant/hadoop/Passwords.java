package io.decant.hadoop;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.ProviderUtils;
import org.apache.hadoop.security.alias.CredentialProvider;
import org.apache.hadoop.security.alias.CredentialProviderFactory;

/** Archive passwords, looked up by each process that needs one so that none travels in a plan. */
public final class Passwords {
  private static final String STORES = CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH;

  private Passwords() {}

  /** Null for a null alias. It never falls back to the configuration, which jobs write to disk. */
  public static String find(String alias, Configuration conf) throws IOException {
    if (alias == null) {
      return null;
    }
    // A store that is listed for other uses may be closed to us, which must not hide the others.
    StringBuilder failures = new StringBuilder();
    for (String store : conf.getTrimmedStringCollection(STORES)) {
      try {
        CredentialProvider.CredentialEntry entry = open(store, conf).getCredentialEntry(alias);
        if (entry != null) {
          return new String(entry.getCredential());
        }
      } catch (IOException | IllegalArgumentException e) {
        failures
            .append(". The store ")
            .append(store)
            .append(" cannot be read: ")
            .append(e.getMessage());
      }
    }
    // The alias is not repeated, in case it is the password, put there by mistake.
    throw new IOException(
        "no credential provider has the password that decant.password.alias names. Store it with"
            + " `hadoop credential create`, and list the store in "
            + STORES
            + failures);
  }

  private static CredentialProvider open(String store, Configuration conf) throws IOException {
    // ABFS looks for its account key in the other stores as it starts. Hadoop refuses that as a
    // recursive load if it
    // happens while a store is being opened, so the file system must be in its cache by then.
    if (store.startsWith("jceks://")) {
      ProviderUtils.unnestUri(URI.create(store)).getFileSystem(conf);
    }
    Configuration alone = new Configuration(conf);
    alone.set(STORES, store);
    return CredentialProviderFactory.getProviders(alone).get(0);
  }
}
