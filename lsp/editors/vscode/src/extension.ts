import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  context.subscriptions.push(
    vscode.commands.registerCommand("hotc.restart", restart),
    vscode.workspace.onDidChangeConfiguration(async (change: vscode.ConfigurationChangeEvent) => {
      if (change.affectsConfiguration("hotc.path")) {
        await restart();
      }
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  const running = client;
  client = undefined;
  if (running?.isRunning()) {
    await running.stop();
  }
}

async function restart(): Promise<void> {
  await deactivate();
  const command = vscode.workspace.getConfiguration("hotc").get<string>("path") || "hotc";
  // The server tells Heat's files from others by their content.
  const documentSelector = ["yaml", "json"].map((language: string) => ({ scheme: "file", language }));
  client = new LanguageClient("hotc", "hotc", { command, args: ["lsp"] }, { documentSelector });
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage("hotc did not start. Put it on PATH, or set hotc.path.");
  }
}
