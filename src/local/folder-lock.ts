import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdir, mkdtemp, readdir, rename, rm, symlink } from "node:fs/promises";
import { connect, type Server } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { errorCode } from "../common/errors.ts";

const NAME_LENGTH = 12;
/** The limit on macOS. Linux allows four more, and silently cuts what is longer. */
const MAX_SOCKET_PATH_BYTES = 103;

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
  const owners = resolve(dir, "owners");
  await mkdir(owners, { recursive: true, mode: 0o700 });
  const { shortPath, removeLink } = await shortWayTo(owners);
  let release: (() => Promise<void>) | undefined;

  async function tryToOwn(server: Server): Promise<string | undefined> {
    const name = randomBytes(NAME_LENGTH / 2).toString("hex");
    const own = join(shortPath, `${name}.sock`);
    // Announced only once it listens, so an announced socket that refuses a connection is certainly dead.
    await once(server.listen(join(shortPath, name)), "listening");
    await rename(join(shortPath, name), own);
    const withdraw = async (): Promise<void> => {
      await rm(own, { force: true });
      await new Promise((closed) => server.close(closed));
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
      await removeLink?.();
    },
  };
}

/** A folder too deep to hold a socket is reached through a link. */
async function shortWayTo(dir: string): Promise<{ shortPath: string; removeLink?: () => Promise<void> }> {
  if (canHoldSockets(dir)) return { shortPath: dir };

  const tmp = canHoldSockets(join(tmpdir(), "backline-XXXXXX", "o")) ? tmpdir() : "/tmp";
  const linkHome = await mkdtemp(join(tmp, "backline-"));
  const shortPath = join(linkHome, "o");
  await symlink(dir, shortPath);
  return { shortPath, removeLink: () => rm(linkHome, { recursive: true, force: true }) };
}

function canHoldSockets(dir: string): boolean {
  return Buffer.byteLength(`${dir}/.sock`) + NAME_LENGTH <= MAX_SOCKET_PATH_BYTES;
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
