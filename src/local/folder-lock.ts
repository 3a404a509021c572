import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdir, mkdtemp, readdir, rename, rm, symlink } from "node:fs/promises";
import { connect, type Server } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { errorCode } from "../common/errors.ts";

export interface FolderLock {
  /**
   * Makes `server` the folder's owner and gives nothing, or gives the socket of another that is listening.
   * Two that try at the same moment can both lose, so a loser that finds nobody there should try again.
   */
  tryToOwn(server: Server): Promise<string | undefined>;
  /** Lets go of the folder, if it is owned. */
  close(): Promise<void>;
}

/**
 * The lock is a listening socket, so the kernel frees it however its owner dies, and others can talk to the owner.
 * Each contender announces its own socket and then looks for others. Nobody ever replaces a shared stale file,
 * which is the step at which two processes could both win.
 */
export async function openFolderLock(dir: string): Promise<FolderLock> {
  const owners = join(dir, "owners");
  await mkdir(owners, { recursive: true, mode: 0o700 });
  // A socket's path is limited to about 100 bytes, so reach the folder through a short link.
  const linkHome = await mkdtemp(join(tmpdir(), "backline-"));
  const shortPath = join(linkHome, "o");
  await symlink(owners, shortPath);
  let release: (() => Promise<void>) | undefined;

  async function tryToOwn(server: Server): Promise<string | undefined> {
    const name = randomBytes(6).toString("hex");
    const own = join(shortPath, `${name}.sock`);
    // Announced only once it listens, so an announced socket that refuses a connection is certainly dead.
    await once(server.listen(join(shortPath, name)), "listening");
    await rename(join(shortPath, name), own);
    const withdraw = async (): Promise<void> => {
      await rm(own, { force: true });
      await new Promise((resolve) => server.close(resolve));
    };

    for (const file of await readdir(owners)) {
      const rival = join(shortPath, file);
      if (rival === own || !file.endsWith(".sock")) continue;
      if (await isListening(rival)) return withdraw().then(() => rival);
      await rm(rival, { force: true });
    }
    release = withdraw;
    return undefined;
  }

  return {
    tryToOwn,
    async close() {
      await release?.();
      await rm(linkHome, { recursive: true, force: true });
    },
  };
}

async function isListening(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, "connect");
    return true;
  } catch (error) {
    // Anything else, such as a full backlog, means that someone is there.
    return !["ECONNREFUSED", "ENOENT"].includes(errorCode(error) ?? "");
  } finally {
    socket.destroy();
  }
}
